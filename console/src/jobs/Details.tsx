import { useState, type ReactNode } from "react";
import { useApi } from "../api/hooks";
import type { Job, Texts } from "../api/types";
import { NumberField, RowsField, SelectField, TextField, type Choices } from "../ui/fields";
import { timeText } from "../ui/format";
import { Card } from "../ui/Page";
import type { ChangeDraft, Draft } from "./draft";
import { BOOKMARK_OPTION, bookmarkOption } from "./job";
import { Schedules } from "./Schedules";

const FROM = "--job-bookmark-from";
const TO = "--job-bookmark-to";
const BAD_RECORDS = "--bad-records";
const HAVE_FIELDS = [BOOKMARK_OPTION, FROM, TO, BAD_RECORDS];

const BOOKMARK_HINTS: Texts = {
  disable: "Every run reads all the input.",
  enable: "A run reads only what no earlier run has, so each row arrives once.",
  pause: "A run reads what is new, or the range below, and the bookmark stays where it is.",
};

/** An empty value removes its argument. */
type SetArguments = (changes: Texts) => void;

function PauseRange({ job, set }: { job: Job; set: SetArguments }): ReactNode {
  const { data } = useApi("mastic.ListRunReports", { JobName: job.Name, MaxResults: 20 });
  const runs: Choices = data?.Runs.map((run) => [run.Id, timeText(run.StartedOn)] as const) ?? [];
  const bound = (label: string, flag: string, hint: string) => (
    <TextField
      {...{ label, hint }}
      placeholder="A run's ID, or a date"
      suggest={["today", "yesterday", ...runs]}
      value={job.DefaultArguments?.[flag]}
      onChange={(value) => set({ [flag]: value })}
    />
  );
  return (
    <div className="row">
      {bound("From", FROM, "What came after that run, or from that time on.")}
      {bound("To", TO, "What came up to and with that run or time.")}
    </div>
  );
}

/** Keeps its own rows, since a name may be empty or repeated while it is typed. */
function Parameters({ given, onChange }: { given: Texts; onChange: SetArguments }): ReactNode {
  const textsOf = (rows: [string, string][]) => Object.fromEntries(rows.filter(([name]) => name));
  const [typed, setTyped] = useState(Object.entries(given));
  const isCurrent = JSON.stringify(textsOf(typed)) === JSON.stringify(given);
  return (
    <RowsField<[string, string]>
      label="Parameters"
      noun="parameter"
      hint="The script reads them with getResolvedOptions."
      blank={["", ""]}
      value={isCurrent ? typed : Object.entries(given)}
      onChange={(rows) => {
        setTyped(rows);
        onChange(textsOf(rows));
      }}
    >
      {([name, value], change) => (
        <>
          <TextField
            bare
            label="Name of the parameter"
            placeholder="--name"
            value={name}
            onChange={(changed) => change([changed, value])}
            onBlur={() => name && !name.startsWith("-") && change([`--${name}`, value])}
          />
          <TextField
            bare
            label="Value of the parameter"
            placeholder="Value"
            type={/pass|secret|token/i.test(name) ? "password" : "text"}
            value={value}
            onChange={(changed) => change([name, changed])}
          />
        </>
      )}
    </RowsField>
  );
}

export function Details(props: { draft: Draft; change: ChangeDraft }): ReactNode {
  const { job } = props.draft;
  const set = (changes: Partial<Job>) => props.change(() => ({ job: { ...job, ...changes } }));
  const argumentsWhere = (wanted: (name: string, value: string) => boolean, of?: Texts) =>
    Object.fromEntries(Object.entries(of ?? {}).filter((entry) => wanted(...entry)));
  const setArguments: SetArguments = (changes) =>
    set({
      DefaultArguments: argumentsWhere((name, value) => value !== "" || !(name in changes), {
        ...job.DefaultArguments,
        ...changes,
      }),
    });
  const own = argumentsWhere((name) => HAVE_FIELDS.includes(name), job.DefaultArguments);
  const option = bookmarkOption(job);
  return (
    <div className="narrow">
      <Card title="Input">
        <div className="form">
          <SelectField
            label="Job bookmark"
            choices={[
              ["disable", "Disable"],
              ["enable", "Enable"],
              ["pause", "Pause"],
            ]}
            hint={BOOKMARK_HINTS[option]}
            value={option}
            onChange={(chosen) =>
              setArguments({ [BOOKMARK_OPTION]: `job-bookmark-${chosen}`, [FROM]: "", [TO]: "" })
            }
          />
          {option === "pause" && <PauseRange job={job} set={setArguments} />}
          <SelectField
            label="A record that cannot be read"
            choices={[
              ["", "Fails the run, and nothing is written"],
              ["keep", "Is kept with the run, which goes on"],
            ]}
            value={own[BAD_RECORDS] === "keep" ? "keep" : ""}
            onChange={(chosen) => setArguments({ [BAD_RECORDS]: chosen })}
          />
        </div>
      </Card>
      <Card title="Settings">
        <div className="form">
          <TextField
            label="Description"
            value={job.Description}
            onChange={(Description) => set({ Description })}
          />
          <div className="row">
            <NumberField
              label="Retries"
              min={0}
              max={10}
              value={job.MaxRetries}
              onChange={(MaxRetries) => set({ MaxRetries })}
            />
            <NumberField
              label="Timeout in minutes"
              min={1}
              value={job.Timeout}
              onChange={(Timeout) => set({ Timeout })}
            />
            <NumberField
              label="Runs at once"
              min={1}
              value={job.ExecutionProperty?.MaxConcurrentRuns}
              onChange={(MaxConcurrentRuns) => set({ ExecutionProperty: { MaxConcurrentRuns } })}
            />
          </div>
          <Parameters
            given={argumentsWhere((name) => !HAVE_FIELDS.includes(name), job.DefaultArguments)}
            onChange={(others) => set({ DefaultArguments: { ...others, ...own } })}
          />
        </div>
      </Card>
      <Schedules job={job.Name} />
    </div>
  );
}
