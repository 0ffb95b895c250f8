// The changes to a graph's shape.

import type { Graph } from "../api/types";
import { newNodeId, nodeIn, nodesOf, unusedName, upstreamOf, WHOLE, withNode } from "./graph";
import type { GraphNode } from "./graph";
import { kindOf, PALETTE } from "./kinds";
import type { NodeKind } from "./nodeKind";

/** `replaced` gives the input that takes over the settings of one that goes. */
function withInputs(
  graph: Graph,
  node: GraphNode,
  Inputs: string[],
  replaced = (id: string) => id,
): Graph {
  const rewired = kindOf(node).rewire?.(node.settings, Inputs, replaced);
  return withNode(graph, node.id, node.type, { ...node.settings, Inputs, ...rewired });
}

export function canConnect(graph: Graph, from: string, to: string): boolean {
  const [source, target] = [nodeIn(graph, from), nodeIn(graph, to)];
  if (!source || !target || upstreamOf(graph, from).has(to)) return false;
  return kindOf(source).group !== "target" && kindOf(target).group !== "source";
}

/** In a node that has all the inputs it can take, the new one replaces the last. */
export function connected(graph: Graph, from: string, to: string): Graph {
  const node = nodeIn(graph, to);
  if (!node || node.inputs.includes(from) || !canConnect(graph, from, to)) return graph;
  const kept = node.inputs.slice(0, (kindOf(node).mostInputs ?? 1) - 1);
  return withInputs(graph, node, [...kept, from], (id) => (kept.includes(id) ? id : from));
}

export function disconnected(graph: Graph, from: string, to: string): Graph {
  const node = nodeIn(graph, to);
  const inputs = node?.inputs.filter((id) => id !== from) ?? [];
  return node ? withInputs(graph, node, inputs) : graph;
}

function withInputReplaced(graph: Graph, old: string, heir: string | undefined): Graph {
  const replaced = (id: string) => (id === old ? (heir ?? old) : id);
  return nodesOf(graph)
    .filter(({ id, inputs }) => inputs.includes(old) && id !== heir)
    .reduce((changed, node) => {
      const inputs = new Set(node.inputs.map(replaced).filter((id) => id !== old));
      return withInputs(changed, node, [...inputs], replaced);
    }, graph);
}

/** What the node fed is fed by its input, if it had just one. */
export function withoutNode(graph: Graph, id: string): Graph {
  const inputs = nodeIn(graph, id)?.inputs ?? [];
  const bridged = withInputReplaced(graph, id, inputs.length === 1 ? inputs[0] : undefined);
  return Object.fromEntries(Object.entries(bridged).filter(([other]) => other !== id));
}

/** Adds a node that `after` feeds, and returns its ID. */
export function withNewNode(graph: Graph, kind: NodeKind, after?: string): [Graph, string] {
  const id = newNodeId(graph);
  const names = nodesOf(graph).map(({ name }) => name);
  const settings = { Name: unusedName(kind.label, names), ...kind.initial };
  let changed = withNode(graph, id, kind.types[0], settings);
  if (after !== undefined) changed = connected(changed, after, id);
  const chooser = PALETTE.find(({ types }) => types[0] === "SelectFromCollection");
  return [kind.givesCollection && chooser ? withNewNode(changed, chooser, id)[0] : changed, id];
}

/** Puts a new transform on the edge between two nodes. */
export function withNodeOnEdge(
  graph: Graph,
  kind: NodeKind,
  from: string,
  to: string,
): [Graph, string] {
  const [changed, id] = withNewNode(graph, kind, from);
  const last = Object.keys(changed).at(-1)!;
  const target = nodeIn(changed, to);
  if (kind.group !== "transform" || !target) return [changed, id];
  const replaced = (input: string) => (input === from ? last : input);
  return [withInputs(changed, target, target.inputs.map(replaced), replaced), id];
}

/** Gives a source the ID that says whether every run reads all of it, and returns that ID. */
export function withWholeReading(graph: Graph, id: string, isWhole: boolean): [Graph, string] {
  const heir = isWhole ? id + WHOLE : id.slice(0, -WHOLE.length);
  const entries = Object.entries(withInputReplaced(graph, id, heir));
  return [Object.fromEntries(entries.map(([key, node]) => [key === id ? heir : key, node])), heir];
}
