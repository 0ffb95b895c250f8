import { useQuery } from "@tanstack/react-query";
import { Plus, Upload, Workflow } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useApi, wholeList } from "../api/hooks";
import { href } from "../routes";
import { Opener } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { timeText } from "../ui/format";
import { Card, Page } from "../ui/Page";
import { SearchedList } from "../ui/SearchedList";
import { isLive, StateBadge } from "../ui/StateBadge";
import { Empty, Loaded } from "../ui/states";
import { bookmarkOption, isVisual } from "./job";
import { ImportJob, NewJob } from "./NewJob";

const BOOKMARK_STATES: Record<string, string> = { enable: "Enabled", pause: "Paused" };

function LastRun({ job }: { job: string }): ReactNode {
  const { data } = useApi(
    "mastic.ListRunReports",
    { JobName: job, MaxResults: 1 },
    { refetchInterval: ({ state }) => isLive(state.data?.Runs[0]?.JobRunState) && 1000 },
  );
  const run = data?.Runs[0];
  if (!run) return data && <span className="muted">Never</span>;
  return (
    <a className="plain" href={href("jobs", job, "runs", run.Id)}>
      <StateBadge state={run.JobRunState} /> {timeText(run.StartedOn)}
    </a>
  );
}

export function JobsPage(): ReactNode {
  const query = useQuery(wholeList("glue.GetJobs", {}, (page) => page.Jobs));
  const [search, setSearch] = useState("");
  return (
    <Page
      title="Jobs"
      actions={
        <>
          <TextField bare label="Search" placeholder="Search" value={search} onChange={setSearch} />
          <Opener label="Import" icon={Upload}>
            {(close) => <ImportJob onClose={close} />}
          </Opener>
          <Opener label="New job" icon={Plus} look="primary">
            {(close) => <NewJob onClose={close} />}
          </Opener>
        </>
      }
    >
      <Card>
        <Loaded query={query}>
          {(jobs) => (
            <SearchedList
              rows={jobs}
              search={search}
              columns={[
                ["Job", ({ Name }) => <a href={href("jobs", Name)}>{Name}</a>],
                ["Editor", (job) => (isVisual(job) ? "Visual" : "Script")],
                ["Bookmark", (job) => BOOKMARK_STATES[bookmarkOption(job)] ?? "Disabled"],
                ["Last run", ({ Name }) => <LastRun job={Name} />],
                ["Changed", ({ LastModifiedOn }) => timeText(LastModifiedOn)],
              ]}
              empty={
                <Empty title="No jobs yet" icon={Workflow}>
                  Draw one in the visual editor, write a script, or import a job from AWS Glue.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
