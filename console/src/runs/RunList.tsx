import { History } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "../api/hooks";
import type { Run } from "../api/types";
import { href } from "../routes";
import { durationText, numberText, shortRunId, timeText } from "../ui/format";
import { List, type ListColumn } from "../ui/List";
import { Card } from "../ui/Page";
import { StateBadge } from "../ui/StateBadge";
import { Empty, Loaded } from "../ui/states";
import { runHref, secondsOf } from "./run";
import { RunCharts } from "./RunCharts";

const COLUMNS: ListColumn<Run>[] = [
  ["Run", (run) => <a href={runHref(run)}>{shortRunId(run.Id)}</a>, "code"],
  ["Job", ({ JobName }) => <a href={href("jobs", JobName, "runs")}>{JobName}</a>],
  ["State", (run) => <StateBadge state={run.JobRunState} />],
  ["Started", (run) => timeText(run.StartedOn)],
  ["Duration", (run) => durationText(secondsOf(run)), "number"],
  ["Rows in", (run) => numberText(run.RowsIn), "number"],
  ["Rows out", (run) => numberText(run.RowsOut), "number"],
  ["Bad records", (run) => numberText(run.Report?.bad_records), "number"],
];

/** Of one job, with charts, or of all. */
export function RunList({ job }: { job?: string }): ReactNode {
  const [query, paging] = usePages(
    "mastic.ListRunReports",
    { JobName: job, MaxResults: 30 },
    { refetchInterval: 1000 },
  );
  return (
    <>
      {job && query.data && query.data.Runs.length > 0 && <RunCharts runs={query.data.Runs} />}
      <Card>
        <Loaded query={query}>
          {({ Runs }) => (
            <List
              rows={Runs}
              columns={COLUMNS.filter(([title]) => !job || title !== "Job")}
              paging={paging}
              empty={
                <Empty title="No runs yet" icon={History}>
                  Runs show here whether the console, a schedule or mastic run started them.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
