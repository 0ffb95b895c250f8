import { useState, type ReactNode } from "react";
import { call } from "../api/client";
import type { Job } from "../api/types";
import { go } from "../routes";
import { FormDialog, type Closable } from "../ui/Dialog";
import { Group, SelectField, TextField } from "../ui/fields";
import { jobInExport } from "./job";

async function create(job: Job): Promise<void> {
  await call("glue.CreateJob", job);
  go("jobs", job.Name);
}

/** A file of the server's with the lines that every script starts and ends with. */
async function newScriptFile(): Promise<string> {
  const { Script } = await call("mastic.GetScript", { CodeGenConfigurationNodes: {} });
  return (await call("mastic.PutScriptFile", { Script })).ScriptLocation;
}

export function NewJob({ onClose }: Closable): ReactNode {
  const [Name, setName] = useState("");
  const [JobMode, setMode] = useState("VISUAL");
  const [location, setLocation] = useState("");
  const act = async () =>
    create(
      JobMode === "VISUAL"
        ? { Name, JobMode, Command: {}, CodeGenConfigurationNodes: {} }
        : { Name, JobMode, Command: { ScriptLocation: location || (await newScriptFile()) } },
    );
  return (
    <FormDialog title="New job" verb="Create" {...{ act, onClose }}>
      <TextField label="Name" required value={Name} onChange={setName} />
      <SelectField
        label="Editor"
        choices={[
          ["VISUAL", "Visual: draw the steps"],
          ["SCRIPT", "Script: write Python"],
        ]}
        value={JobMode}
        onChange={setMode}
      />
      {JobMode === "SCRIPT" && (
        <TextField
          label="Existing script"
          placeholder="s3://bucket/job.py"
          hint="An s3:// URI, or a path on the server. Leave it empty for a new script."
          value={location}
          onChange={setLocation}
        />
      )}
    </FormDialog>
  );
}

export function ImportJob({ onClose }: Closable): ReactNode {
  const [file, setFile] = useState<File>();
  const [name, setName] = useState("");
  const act = async () => {
    const job = jobInExport((await file?.text()) ?? "");
    await create({ ...job, Name: name || job.Name });
  };
  return (
    <FormDialog title="Import a job" verb="Import" {...{ act, onClose }}>
      <Group label="File" hint="The JSON that aws glue get-job prints, or an export from here.">
        <input
          type="file"
          aria-label="File"
          accept=".json"
          required
          onChange={(event) => setFile(event.target.files?.[0])}
        />
      </Group>
      <TextField label="Name" placeholder="As in the file" value={name} onChange={setName} />
    </FormDialog>
  );
}
