import { useRef } from "react";
import type { Graph, Job } from "../api/types";
import type { ChangeDraft, Draft } from "../jobs/draft";

const MOST_STEPS = 200;
const SAME_STEP_MILLIS = 800;

export interface GraphHistory {
  graph: Graph;
  /** Changes of one `sort` in quick succession, such as typing, are one step. */
  edit: (change: (graph: Graph) => Graph, sort?: string) => void;
  /** Makes the change part of the last step. */
  amend: (change: (graph: Graph) => Graph) => void;
  undo?: () => void;
  redo?: () => void;
}

const NO_NODES: Graph = {};

function graphOf({ job }: Draft): Graph {
  return job.CodeGenConfigurationNodes ?? NO_NODES;
}

/** With no nodes, a job that names a script would turn into that script's. */
function withGraph({ job }: Draft, graph: Graph): Job {
  const isEmpty = Object.keys(graph).length === 0;
  const Command = isEmpty ? { ...job.Command, ScriptLocation: undefined } : job.Command;
  return { ...job, Command, CodeGenConfigurationNodes: graph };
}

export function useGraphHistory(draft: Draft, changeDraft: ChangeDraft): GraphHistory {
  const last = useRef<{ sort?: string; at: number }>({ at: 0 });
  const travel = (from: "past" | "future", to: "past" | "future") => () =>
    changeDraft((now) => {
      last.current = { at: 0 };
      const graph = now[from].at(-1);
      if (!graph) return {};
      const steps = { [from]: now[from].slice(0, -1), [to]: [...now[to], graphOf(now)] };
      return { job: withGraph(now, graph), ...steps };
    });
  return {
    graph: graphOf(draft),
    edit: (change, sort) =>
      changeDraft((now) => {
        const graph = change(graphOf(now));
        if (JSON.stringify(graph) === JSON.stringify(graphOf(now))) return {};
        const goesOn =
          sort && sort === last.current.sort && Date.now() - last.current.at < SAME_STEP_MILLIS;
        last.current = { sort, at: Date.now() };
        const past = goesOn ? now.past : [...now.past.slice(-MOST_STEPS), graphOf(now)];
        return { job: withGraph(now, graph), past, future: [] };
      }),
    amend: (change) => changeDraft((now) => ({ job: withGraph(now, change(graphOf(now))) })),
    undo: draft.past.length > 0 ? travel("past", "future") : undefined,
    redo: draft.future.length > 0 ? travel("future", "past") : undefined,
  };
}
