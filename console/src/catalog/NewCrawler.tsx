import { useState, type ReactNode } from "react";
import { call } from "../api/client";
import { CronField } from "../jobs/CronField";
import { FormDialog, type Closable } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/fields";
import { ConnectionField, DatabaseField } from "./pickers";

export function NewCrawler({ onClose }: Closable): ReactNode {
  const [Name, setName] = useState("");
  const [source, setSource] = useState("Files");
  const [Path, setPath] = useState("");
  const [ConnectionName, setConnection] = useState("");
  const [DatabaseName, setDatabase] = useState("");
  const [TablePrefix, setPrefix] = useState("");
  const [Schedule, setSchedule] = useState("");
  const ofFiles = source === "Files";
  const Targets = ofFiles ? { S3Targets: [{ Path }] } : { JdbcTargets: [{ ConnectionName, Path }] };
  const act = () =>
    call("glue.CreateCrawler", { Name, Role: "", Targets, DatabaseName, TablePrefix, Schedule });
  return (
    <FormDialog title="New crawler" verb="Create" {...{ act, onClose }}>
      <div className="row">
        <TextField label="Name" required value={Name} onChange={setName} />
        <SelectField
          label="Source"
          choices={["Files", "PostgreSQL or MySQL"]}
          value={source}
          onChange={setSource}
        />
      </div>
      {!ofFiles && <ConnectionField value={ConnectionName} onChange={setConnection} />}
      <TextField
        label="Path"
        required
        placeholder={ofFiles ? "s3://bucket/folder/" : "database/schema/%"}
        value={Path}
        onChange={setPath}
      />
      <div className="row">
        <DatabaseField value={DatabaseName} onChange={setDatabase} />
        <TextField label="Prefix of table names" value={TablePrefix} onChange={setPrefix} />
      </div>
      <CronField placeholder="Only on demand" value={Schedule} onChange={setSchedule} />
    </FormDialog>
  );
}
