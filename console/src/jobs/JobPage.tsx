import { Download, Play } from "lucide-react";
import type { ReactNode } from "react";
import { call, isNotFound } from "../api/client";
import { useAction, useApi } from "../api/hooks";
import type { Job } from "../api/types";
import { Bookmark } from "../bookmarks/Bookmark";
import { go } from "../routes";
import { RunDetails } from "../runs/RunDetails";
import { RunList } from "../runs/RunList";
import { Button, IconButton } from "../ui/Button";
import { DeleteButton, FormDialog, Opener } from "../ui/Dialog";
import { download } from "../ui/download";
import { Page, Tabs } from "../ui/Page";
import { Failure, Loaded } from "../ui/states";
import { useShortcuts } from "../ui/shortcuts";
import { VisualEditor } from "../visual/VisualEditor";
import { Details } from "./Details";
import { discardDraft, hasChanges, saveDraft, useDraft } from "./draft";
import { isVisual } from "./job";
import { GeneratedScript, ScriptFile } from "./Script";

interface Props {
  name: string;
  tab?: string;
  runId?: string;
}

const ABOVE: [string, string[]][] = [["Jobs", ["jobs"]]];

function History({ name, tab, runId }: Props): ReactNode {
  if (tab === "bookmark") return <Bookmark job={name} />;
  return runId ? <RunDetails key={runId} runId={runId} /> : <RunList job={name} />;
}

function DefinedJob({ stored, ...props }: Props & { stored: Job }): ReactNode {
  const { name } = props;
  const [draft, change] = useDraft(stored);
  const visual = isVisual(draft.job);
  const labels = [...(visual ? ["Visual"] : []), "Script", "Details", "Runs", "Bookmark"];
  const tabs = labels.map((label) => label.toLowerCase());
  const tab = tabs.find((known) => known === props.tab) ?? tabs[0]!;
  const isChanged = hasChanges(draft);
  const action = useAction(async (verb: "save" | "run") => {
    await saveDraft(stored);
    if (verb === "run")
      go("jobs", name, "runs", (await call("glue.StartJobRun", { JobName: name })).JobRunId);
  });
  const isBusyWith = (verb: string) => action.isPending && action.variables === verb;
  useShortcuts({ "mod+s": () => !action.isPending && action.mutate("save") });
  const discard = () => {
    discardDraft(name);
    action.reset();
    return Promise.resolve();
  };
  const remove = async () => {
    await call("glue.DeleteJob", { JobName: name });
    discardDraft(name);
    go("jobs");
  };
  const actions = (
    <>
      {isChanged && (
        <Opener label="Discard changes" look="quiet">
          {(close) => (
            <FormDialog title="Discard changes" verb="Discard" act={discard} onClose={close}>
              <p>The job goes back to how it was last saved.</p>
            </FormDialog>
          )}
        </Opener>
      )}
      <IconButton
        icon={Download}
        label="Export"
        onClick={() => download(`${name}.json`, [JSON.stringify({ Job: draft.job }, null, 2)])}
      />
      <DeleteButton what={name} act={remove}>
        Its settings and its graph are deleted. Its script file, runs and bookmark stay.
      </DeleteButton>
      <Button
        disabled={!isChanged || action.isPending}
        busy={isBusyWith("save")}
        onClick={() => action.mutate("save")}
      >
        {isChanged ? "Save" : "Saved"}
      </Button>
      <Button
        icon={Play}
        look="primary"
        disabled={action.isPending}
        busy={isBusyWith("run")}
        onClick={() => action.mutate("run")}
      >
        {isChanged ? "Save and run" : "Run"}
      </Button>
    </>
  );
  const Script = visual ? GeneratedScript : ScriptFile;
  return (
    <Page
      title={name}
      above={ABOVE}
      actions={actions}
      tabs={<Tabs route={["jobs", name]} labels={labels} current={tab} />}
      fills={tab === "visual" || tab === "script"}
    >
      <Failure error={action.error}>
        <Button onClick={action.reset}>Dismiss</Button>
      </Failure>
      {tab === "visual" && <VisualEditor {...{ draft, change }} />}
      {tab === "script" && <Script {...{ draft, change }} />}
      {tab === "details" && <Details {...{ draft, change }} />}
      {(tab === "runs" || tab === "bookmark") && <History {...props} />}
    </Page>
  );
}

export function JobPage(props: Props): ReactNode {
  const { name, tab } = props;
  const query = useApi("glue.GetJob", { JobName: name });
  // A job that `mastic run` started has runs and a bookmark, but no definition.
  if (isNotFound(query.error) && (tab === "runs" || tab === "bookmark")) {
    const tabs = <Tabs route={["jobs", name]} labels={["Runs", "Bookmark"]} current={tab} />;
    return (
      <Page title={name} above={[["Runs", ["runs"]]]} tabs={tabs}>
        <History {...props} />
      </Page>
    );
  }
  if (query.data) return <DefinedJob stored={query.data.Job} {...props} />;
  return (
    <Page title={name} above={ABOVE}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
