import { keepPreviousData, useQueries, type UseQueryResult } from "@tanstack/react-query";
import { call } from "../api/client";
import { useApi } from "../api/hooks";
import type { Graph, Preview } from "../api/types";
import { useSettled } from "../ui/settled";
import { nodeIn, nodesOf, upstreamOf, type GraphNode } from "./graph";
import { kindOf } from "./kinds";

export interface Previews {
  /** A target has its input's. Only the watched node and its inputs are loaded. */
  of: (id: string) => UseQueryResult<Preview> | undefined;
  mistakeOf: (id: string) => string | undefined;
  /** Whether the graph has changed since these were asked for. */
  lag: boolean;
}

/** Holds only what bears on the rows, so that no other change runs the preview again. */
function requestFor(graph: Graph, node: GraphNode, SampleRows: number) {
  const NodeId = (kindOf(node).group === "target" && node.inputs[0]) || node.id;
  const nodes = [...upstreamOf(graph, NodeId)].flatMap((id) => nodeIn(graph, id) ?? []);
  const entries = nodes.map(({ id, type, settings }) => {
    // The name of this one can choose its frame.
    const Name = type === "SelectFromCollection" ? settings.Name : undefined;
    return [id, { [type]: { ...settings, Name } }] as const;
  });
  return { CodeGenConfigurationNodes: Object.fromEntries(entries), NodeId, SampleRows };
}

export function usePreviews(live: Graph, watched: string | undefined, rows: number): Previews {
  const graph = useSettled(live, 100);
  const script = useApi(
    "mastic.GetScript",
    { CodeGenConfigurationNodes: graph },
    { placeholderData: keepPreviousData },
  );
  const wanted = new Set([watched, ...(nodeIn(graph, watched)?.inputs ?? [])]);
  const requests = new Map(nodesOf(graph).map((node) => [node.id, requestFor(graph, node, rows)]));
  const needed = new Set([...wanted].map((id) => requests.get(id ?? "")?.NodeId));
  const distinct = [...requests].filter(([id, { NodeId }]) => id === NodeId);
  const results = useQueries({
    queries: distinct.map(([id, request]) => ({
      queryKey: ["mastic.GetPreview", request],
      queryFn: () => call("mastic.GetPreview", request),
      enabled: needed.has(id),
      staleTime: 30_000,
    })),
  });
  const byId = new Map(distinct.map(([id], place) => [id, results[place]]));
  const faults = new Map(Object.entries(script.data?.NodeErrors ?? {}));
  // An error that comes from further up belongs there.
  const ownError = (id: string) =>
    nodeIn(graph, id)?.inputs.every((input) => byId.get(input)?.data?.Frames.length)
      ? byId.get(id)?.data?.Error
      : undefined;
  return {
    of: (id) => byId.get(requests.get(id)?.NodeId ?? id),
    mistakeOf: (id) => faults.get(id) ?? ownError(id),
    lag: graph !== live,
  };
}
