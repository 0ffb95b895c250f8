// A job's changes that are not saved yet. They last while the user looks at other pages.

import { call } from "../api/client";
import type { Graph, Job } from "../api/types";
import { createStore, useStore } from "../store";

export interface Draft {
  /** The job as it was stored when the changes began. */
  base: Job;
  job: Job;
  /** The script's new text, and the version of the file that it was made from. */
  script?: { text: string; version?: string };
  /** Graphs for undo and redo. */
  past: Graph[];
  future: Graph[];
}

export type ChangeDraft = (change: (draft: Draft) => Partial<Draft>) => void;

const drafts = createStore(new Map<string, Draft>());

export function hasChanges({ base, job, script }: Draft): boolean {
  return script !== undefined || JSON.stringify(job) !== JSON.stringify(base);
}

addEventListener("beforeunload", (event) => {
  if (drafts.get().values().some(hasChanges)) event.preventDefault();
});

function draftOf(stored: Job): Draft {
  const draft = drafts.get().get(stored.Name);
  const isCurrent = (draft?.base.LastModifiedOn ?? 0) >= (stored.LastModifiedOn ?? 0);
  if (draft && (isCurrent || hasChanges(draft))) return draft;
  return { base: stored, job: stored, past: [], future: [] };
}

export function useDraft(stored: Job): [Draft, ChangeDraft] {
  useStore(drafts);
  return [draftOf(stored), (change) => changeDraft(stored, change)];
}

function changeDraft(stored: Job, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(stored);
  drafts.set(new Map(drafts.get()).set(stored.Name, { ...draft, ...change(draft) }));
}

export function discardDraft(name: string): void {
  drafts.set(new Map([...drafts.get()].filter(([other]) => other !== name)));
}

/** Refuses to overwrite what someone else has saved since. What the user changes while this is
 * under way stays unsaved. */
export async function saveDraft(stored: Job): Promise<void> {
  const draft = draftOf(stored);
  if (!hasChanges(draft)) return;
  const request = { JobName: stored.Name };
  if ((await call("glue.GetJob", request)).Job.LastModifiedOn !== draft.base.LastModifiedOn)
    throw new Error("The job was changed elsewhere. Export your version or discard it.");
  let { Command } = draft.job;
  if (draft.script) {
    const { ScriptLocation, Version } = await call("mastic.PutScriptFile", {
      ScriptLocation: Command.ScriptLocation,
      Script: draft.script.text,
      Version: draft.script.version,
    });
    Command = { ...Command, ScriptLocation };
    changeDraft(stored, ({ script }) => ({ script: script && { ...script, version: Version } }));
  }
  await call("glue.UpdateJob", { ...request, JobUpdate: { ...draft.job, Command } });
  const { Job: base } = await call("glue.GetJob", request);
  changeDraft(stored, ({ job, script }) => ({
    base,
    job: job === draft.job ? base : { ...job, Command },
    script: script?.text === draft.script?.text ? undefined : script,
  }));
}
