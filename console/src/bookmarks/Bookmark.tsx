import { Bookmark as BookmarkIcon, RotateCcw, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { call, isNotFound } from "../api/client";
import { useApi, usePages } from "../api/hooks";
import type { BookmarkCommit, BookmarkInput } from "../api/types";
import { href } from "../routes";
import { Dialog, FormDialog, Opener } from "../ui/Dialog";
import { numberText, shortRunId, timeText } from "../ui/format";
import { List } from "../ui/List";
import { Card } from "../ui/Page";
import { Empty, Failure, Loaded } from "../ui/states";
import { nodesOf } from "../visual/graph";

interface Props {
  job: string;
}

/** A source's context is its node's ID in a visual job, where users know only its name. */
function useSourceName(job: string): (context: string) => string {
  const { data } = useApi("glue.BatchGetJobs", { JobNames: [job] });
  const nodes = nodesOf(data?.Jobs[0]?.CodeGenConfigurationNodes ?? {});
  return (context) => nodes.find(({ id }) => id === context)?.name ?? context;
}

function Unread({ job }: Props): ReactNode {
  const [query, paging] = usePages("mastic.ListUnreadInput", { JobName: job, MaxResults: 20 });
  const nameOf = useSourceName(job);
  const count = query.data?.Count ? ` (${numberText(query.data.Count)})` : "";
  return (
    <Card title={`What the next run would read${count}`}>
      <Loaded query={query}>
        {({ Inputs }) => (
          <List
            rows={Inputs}
            paging={paging}
            columns={[
              ["Source", ({ Context }) => nameOf(Context)],
              ["Input", ({ Input }) => Input, "code"],
            ]}
            empty={<p className="note">Nothing is new in the sources that the last run had.</p>}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Files({ job, input }: Props & { input: BookmarkInput }): ReactNode {
  const [query, paging] = usePages("mastic.ListBookmarkFiles", {
    JobName: job,
    InputId: input.Id,
    MaxResults: 50,
  });
  return (
    <Loaded query={query}>
      {(page) => (
        <List
          rows={page.Files}
          paging={paging}
          columns={[
            ["File", ({ Uri }) => Uri, "code"],
            ["Read", ({ Read }) => Read],
          ]}
        />
      )}
    </Loaded>
  );
}

/** To where a run left the bookmark, or with none to the start. */
function RewindButton({ job, runId }: Props & { runId?: string }): ReactNode {
  const verb = runId ? "Rewind" : "Reset";
  return (
    <Opener label={runId ? "Rewind to here" : verb} icon={runId ? Undo2 : RotateCcw} look="quiet">
      {(close) => (
        <FormDialog
          title={`${verb} the bookmark`}
          verb={verb}
          look="danger"
          act={() => call("glue.ResetJobBookmark", { JobName: job, RunId: runId })}
          onClose={close}
        >
          <p>
            The next run reads {runId ? `what came after ${shortRunId(runId)}` : "everything"}{" "}
            again. Targets stay as they are, so remove those rows from them first, or they will be
            there twice.
          </p>
        </FormDialog>
      )}
    </Opener>
  );
}

function InputText({ job, input }: Props & { input: BookmarkInput }): ReactNode {
  if (!input.HasFiles) return input.Read;
  return (
    <Opener label={input.Read} look="quiet">
      {(close) => (
        <Dialog title="Files that the run read" wide onClose={close}>
          <Files {...{ job, input }} />
        </Dialog>
      )}
    </Opener>
  );
}

export function Bookmark({ job }: Props): ReactNode {
  const [query, paging] = usePages("mastic.ListBookmarkCommits", { JobName: job, MaxResults: 20 });
  const nameOf = useSourceName(job);
  if (isNotFound(query.error)) {
    return (
      <Card>
        <Empty title="This job has no bookmark yet" icon={BookmarkIcon}>
          Enable it under Details. From the next run on, the job reads only what is new.
        </Empty>
      </Card>
    );
  }
  const runLink = ({ RunId }: BookmarkCommit) =>
    RunId.startsWith("jr_") ? (
      <a href={href("jobs", job, "runs", RunId)}>{shortRunId(RunId)}</a>
    ) : (
      "marked as done"
    );
  return (
    <Loaded query={query}>
      {({ Commits, OpenWrites }) => (
        <>
          {OpenWrites.map((text) => (
            <Failure key={text} error={text} />
          ))}
          <Unread job={job} />
          <Card title="What each run read" actions={<RewindButton job={job} />}>
            <List
              rows={Commits.flatMap((commit) =>
                (commit.Inputs.length > 0 ? commit.Inputs : [undefined]).map((input, at) => ({
                  commit: at === 0 ? commit : undefined,
                  input,
                })),
              )}
              paging={paging}
              columns={[
                ["Run", ({ commit }) => commit && runLink(commit), "code"],
                ["Started", ({ commit }) => timeText(commit?.StartedOn)],
                ["Source", ({ input }) => input && nameOf(input.Context)],
                ["Rows", ({ input }) => numberText(input ? input.Rows : 0), "number"],
                [
                  "Read",
                  ({ input }) => (input ? <InputText {...{ job, input }} /> : "Nothing new"),
                ],
                [
                  "",
                  ({ commit }) =>
                    commit &&
                    (paging.page > 0 || commit !== Commits[0]) && (
                      <RewindButton job={job} runId={commit.RunId} />
                    ),
                  "end",
                ],
              ]}
              empty={<p className="note">The bookmark is at the start.</p>}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}
