// Reading and changing Glue's graph. Members that the console does not know are kept as they are.

import type { Graph, NodeSettings } from "../api/types";

export interface GraphNode {
  id: string;
  /** Glue's, such as "ApplyMapping". */
  type: string;
  name: string;
  inputs: string[];
  settings: NodeSettings;
}

export function nodeIn(graph: Graph, id: string | undefined): GraphNode | undefined {
  if (id === undefined || !Object.hasOwn(graph, id)) return undefined;
  const [type, settings] = Object.entries(graph[id] ?? {})[0] ?? ["", {}];
  return { id, type, name: settings.Name ?? type, inputs: settings.Inputs ?? [], settings };
}

export function nodesOf(graph: Graph): GraphNode[] {
  return Object.keys(graph).flatMap((id) => nodeIn(graph, id) ?? []);
}

export function withNode(graph: Graph, id: string, type: string, settings: NodeSettings): Graph {
  return { ...graph, [id]: { [type]: settings } };
}

/** The node and all that its rows come through. */
export function upstreamOf(graph: Graph, id: string): Set<string> {
  const ids = new Set([id]);
  for (const known of ids) nodeIn(graph, known)?.inputs.forEach((input) => ids.add(input));
  return ids;
}

/** A source's ID is its bookmark's context, so no ID is ever used twice. */
export function newNodeId(graph: Graph): string {
  let number = Date.now();
  while (`node-${number}` in graph) ++number;
  return `node-${number}`;
}

/** Ends the ID of a source that has no bookmark. Glue's graph has no member to say so. */
export const WHOLE = "-whole";

/** Whether the node is a join, and both of its sides have a source with a bookmark. */
export function joinsOnlyNewRows(graph: Graph, id: string): boolean {
  const node = nodeIn(graph, id);
  const hasBookmark = (source: string) =>
    nodeIn(graph, source)?.inputs.length === 0 && !source.endsWith(WHOLE);
  const sides = node?.inputs.filter((input) => upstreamOf(graph, input).values().some(hasBookmark));
  return node?.type === "Join" && sides?.length === 2;
}

export function unusedName(wanted: string, taken: string[], separator = " "): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); ++number) name = `${wanted}${separator}${number}`;
  return name;
}
