import dagre from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/react";

export const NODE_SIZE = { width: 196, height: 60 };

/** Places nodes from left to right, given the inputs of each. Glue's graph holds no positions. */
export function layOut(shape: [string, string[]][]): Map<string, XYPosition> {
  const numbers = new Map(shape.map(([id], number) => [id, String(number)]));
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 36, ranksep: 40 });
  for (const number of numbers.values()) graph.setNode(number, { ...NODE_SIZE });
  shape.forEach(([, inputs], number) => {
    for (const input of inputs.flatMap((id) => numbers.get(id) ?? []))
      graph.setEdge(input, String(number), {});
  });
  dagre.layout(graph);
  return new Map(
    [...numbers].map(([id, number]) => {
      const { x, y } = graph.node(number) as XYPosition;
      return [id, { x, y }];
    }),
  );
}

/** The nearest node in a direction, such as [1, 0] for right. */
export function neighbour(
  positions: Map<string, XYPosition>,
  id: string | undefined,
  [dx, dy]: [number, number],
): string | undefined {
  const from = positions.get(id ?? "") ?? { x: -1e6 * dx, y: -1e6 * dy };
  const distances = [...positions].flatMap(([other, { x, y }]) => {
    const along = (x - from.x) * dx + (y - from.y) * dy;
    const across = Math.abs((x - from.x) * dy + (y - from.y) * dx);
    return along > 0 ? [{ other, distance: along + 2 * across }] : [];
  });
  return distances.sort((a, b) => a.distance - b.distance)[0]?.other ?? id;
}
