import { Square } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import { useAction, useApi, usePages } from "../api/hooks";
import type { Report, Run } from "../api/types";
import { Button } from "../ui/Button";
import { bytesText, counted, durationText, numberText, shortRunId, timeText } from "../ui/format";
import { List } from "../ui/List";
import { Card, Facts } from "../ui/Page";
import { isLive, StateBadge } from "../ui/StateBadge";
import { Failure, Loaded } from "../ui/states";
import { Log } from "./Log";
import { secondsOf } from "./run";

function Summary({ run }: { run: Run }): ReactNode {
  const stop = useAction(() =>
    call("glue.BatchStopJobRun", { JobName: run.JobName, JobRunIds: [run.Id] }),
  );
  const given = Object.entries(run.Arguments).filter(([flag]) => flag !== "--JOB_NAME");
  const stopButton = isLive(run.JobRunState) && run.HasLog && (
    <Button icon={Square} busy={run.JobRunState === "STOPPING"} onClick={() => stop.mutate()}>
      Stop
    </Button>
  );
  return (
    <Card title={`Run ${shortRunId(run.Id)}`} actions={stopButton}>
      <Facts
        facts={{
          State: <StateBadge state={run.JobRunState} />,
          Started: timeText(run.StartedOn),
          Duration: durationText(secondsOf(run)),
          "Rows in": numberText(run.RowsIn),
          "Rows out": numberText(run.RowsOut),
          "Bad records": numberText(run.Report?.bad_records),
          ...(run.Attempt > 0 && { Retry: run.Attempt }),
          ...(run.TriggerName && { Trigger: run.TriggerName }),
          ...(given.length > 0 && { Arguments: <code>{given.flat().join(" ")}</code> }),
        }}
      />
      <Failure error={stop.error ?? run.ErrorMessage} />
    </Card>
  );
}

function Transfers({ report }: { report: Report }): ReactNode {
  const rows = [
    ...report.reads.map((read) => ({ ...read, verb: "Read", place: read.source, added: 0 })),
    ...report.writes.map((write) => ({
      ...write,
      verb: "Wrote",
      place: write.target,
      added: write.partitions_added,
    })),
  ];
  const remarks = [
    ...report.counts.map(
      ({ what, count, sample }) =>
        `${what}: ${numberText(count)}${sample && `, such as ${sample}`}`,
    ),
    ...report.notes,
  ];
  if (rows.length + remarks.length === 0) return null;
  return (
    <Card title="Reads and writes">
      <List
        rows={rows}
        columns={[
          ["", ({ verb }) => verb],
          ["Where", ({ place }) => place, "code"],
          ["Rows", (row) => row.rows >= 0 && numberText(row.rows), "number"],
          ["Files", ({ files }) => files >= 0 && numberText(files), "number"],
          ["Size", ({ files, bytes }) => files >= 0 && bytesText(bytes), "number"],
          ["Added", ({ added }) => added > 0 && counted(added, "partition"), "number"],
        ]}
      />
      {remarks.map((remark) => (
        <p key={remark} className="note">
          {remark}
        </p>
      ))}
    </Card>
  );
}

function BadRecords({ runId }: { runId: string }): ReactNode {
  const [query, paging] = usePages("mastic.ListBadRecords", { RunId: runId, MaxResults: 20 });
  return (
    <Card title="Bad records">
      <Loaded query={query}>
        {({ Records }) => (
          <List
            rows={Records}
            paging={paging}
            columns={[
              ["Where", ({ place, source }) => place ?? source, "code"],
              ["Cause", ({ cause }) => cause],
              ["Record", (bad) => bad.record ?? `Base64: ${bad.record_base64}`, "code"],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function RunDetails({ runId }: { runId: string }): ReactNode {
  const query = useApi(
    "mastic.GetRunReport",
    { RunId: runId },
    { refetchInterval: ({ state }) => isLive(state.data?.Run.JobRunState) && 250 },
  );
  return (
    <Loaded query={query}>
      {({ Run: run }) => (
        <>
          <Summary run={run} />
          {run.Report && <Transfers report={run.Report} />}
          {Boolean(run.Report?.bad_records) && <BadRecords runId={run.Id} />}
          <Card title="Log">
            {run.HasLog ? (
              <Log group="/aws-glue/jobs/output" runId={run.Id} isLive={isLive(run.JobRunState)} />
            ) : (
              <p className="note">This run printed to the terminal that started it.</p>
            )}
          </Card>
        </>
      )}
    </Loaded>
  );
}
