import { Download, PenLine } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "../api/hooks";
import { Button } from "../ui/Button";
import { CodeEditor, PYTHON } from "../ui/CodeEditor";
import { FormDialog, Opener } from "../ui/Dialog";
import { download } from "../ui/download";
import { counted } from "../ui/format";
import { Failure, Loaded } from "../ui/states";
import type { ChangeDraft, Draft } from "./draft";

interface Props {
  draft: Draft;
  change: ChangeDraft;
}

function DownloadButton({ job, text }: { job: string; text: string }): ReactNode {
  return (
    <Button icon={Download} look="quiet" onClick={() => download(`${job}.py`, [text])}>
      Download
    </Button>
  );
}

export function GeneratedScript({ draft: { job }, change }: Props): ReactNode {
  const query = useApi("mastic.GetScript", {
    CodeGenConfigurationNodes: job.CodeGenConfigurationNodes ?? {},
  });
  const convert = (text: string) => () => {
    const Command = { ...job.Command, ScriptLocation: undefined };
    change(() => ({
      job: { ...job, JobMode: "SCRIPT", CodeGenConfigurationNodes: undefined, Command },
      script: { text },
    }));
    return Promise.resolve();
  };
  return (
    <Loaded query={query}>
      {({ Script, NodeErrors }) => {
        const mistakes = Object.keys(NodeErrors).length;
        return (
          <>
            {mistakes > 0 && (
              <Failure
                error={`The script leaves out ${counted(mistakes, "node")} with mistakes, and what follows.`}
              />
            )}
            <div className="toolbar">
              <span className="muted">Made from the graph at each run</span>
              <DownloadButton job={job.Name} text={Script} />
              <Opener label="Edit as a script" icon={PenLine} look="quiet">
                {(close) => (
                  <FormDialog
                    title="Edit as a script"
                    verb="Convert"
                    act={convert(Script)}
                    onClose={close}
                  >
                    <p>
                      Once you save, the job has this script and no graph. It keeps its bookmark.
                    </p>
                  </FormDialog>
                )}
              </Opener>
            </div>
            <CodeEditor label="Script" language={PYTHON} value={Script} />
          </>
        );
      }}
    </Loaded>
  );
}

export function ScriptFile({ draft: { job, script }, change }: Props): ReactNode {
  const { ScriptLocation } = job.Command;
  const query = useApi("mastic.GetScriptFile", { ScriptLocation }, { enabled: !script });
  const editor = (text: string, version: string | undefined) => (
    <>
      <div className="toolbar">
        <code className="muted">{ScriptLocation ?? "Not saved yet"}</code>
        <DownloadButton job={job.Name} text={text} />
      </div>
      <CodeEditor
        label="Script"
        language={PYTHON}
        value={text}
        onChange={(changed) => change(() => ({ script: { text: changed, version } }))}
      />
    </>
  );
  if (script) return editor(script.text, script.version);
  if (query.data) return editor(query.data.Script, query.data.Version);
  return <Loaded query={query}>{() => null}</Loaded>;
}
