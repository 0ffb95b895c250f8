import {
  Background,
  Panel,
  ReactFlow,
  useReactFlow,
  type Dimensions,
  type Edge,
  type XYPosition,
} from "@xyflow/react";
import { Network, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import type { Graph } from "../api/types";
import { IconButton } from "../ui/Button";
import { useShortcuts } from "../ui/shortcuts";
import { canConnect } from "./edits";
import { nodesOf } from "./graph";
import { layOut, neighbour, NODE_SIZE } from "./layout";
import { NodeCard, type CardNode } from "./NodeCard";

/** A node, or with `from` the edge that leads to it from there. */
export interface Selection {
  id: string;
  from?: string;
}

const NODE_TYPES = { card: NodeCard };
const FIT = { maxZoom: 1, padding: "28px" } as const;

interface Props {
  graph: Graph;
  selection?: Selection;
  mistakeOf: (id: string) => string | undefined;
  onSelect: (selection?: Selection) => void;
  onConnect: (from: string, to: string) => void;
  tools: ReactNode;
}

/** The shape changes only with the nodes and their connections. */
function useLayout(graph: Graph): { shape: string; laidOut: Map<string, XYPosition> } {
  const shape = JSON.stringify(nodesOf(graph).map(({ id, inputs }) => [id, inputs]));
  return useMemo(
    () => ({ shape, laidOut: layOut(JSON.parse(shape) as [string, string[]][]) }),
    [shape],
  );
}

export function Canvas({ graph, selection, onSelect, ...props }: Props): ReactNode {
  const flow = useReactFlow();
  const graphNodes = nodesOf(graph);
  const { shape, laidOut } = useLayout(graph);
  // Where the user has dragged nodes holds until the graph's shape changes.
  const [dragged, setDragged] = useState({ shape, to: new Map<string, XYPosition>() });
  const positions = new Map([...laidOut, ...(dragged.shape === shape ? dragged.to : [])]);
  const [measured, setMeasured] = useState<Dimensions>();
  useEffect(() => void flow.fitView(FIT), [flow, shape]);
  const tidy = () => {
    setDragged({ shape, to: new Map() });
    void flow.fitView(FIT);
  };
  const step = (direction: [number, number]) => () => {
    const id = neighbour(positions, selection?.id, direction);
    onSelect(id === undefined ? undefined : { id });
  };
  useShortcuts({
    l: tidy,
    arrowleft: step([-1, 0]),
    arrowright: step([1, 0]),
    arrowup: step([0, -1]),
    arrowdown: step([0, 1]),
  });

  const nodes = graphNodes.map((node): CardNode => ({
    id: node.id,
    type: "card",
    ...NODE_SIZE,
    measured,
    position: positions.get(node.id)!,
    selected: selection?.id === node.id && selection.from === undefined,
    ariaLabel: node.name,
    data: { node, mistake: props.mistakeOf(node.id) },
  }));
  const edges = graphNodes.flatMap(({ id, inputs }) =>
    [...new Set(inputs)].map((source): Edge => ({
      id: JSON.stringify([source, id]),
      source,
      target: id,
      selected: selection?.id === id && selection.from === source,
    })),
  );
  return (
    <ReactFlow
      {...{ nodes, edges }}
      nodeTypes={NODE_TYPES}
      minZoom={0.2}
      deleteKeyCode={null}
      disableKeyboardA11y
      nodesFocusable={false}
      edgesFocusable={false}
      connectionRadius={40}
      attributionPosition="bottom-right"
      onNodesChange={(changes) => {
        // All nodes have one size, and React Flow measures a node anew unless it is given it.
        if (changes.getByType("dimensions").length > 0) setMeasured(NODE_SIZE);
        for (const { id, position } of changes.getByType("position")) {
          if (position) setDragged({ shape, to: new Map(positions).set(id, position) });
        }
      }}
      onNodeClick={(_event, { id }) => onSelect({ id })}
      onEdgeClick={(_event, { source, target }) => onSelect({ id: target, from: source })}
      onPaneClick={() => onSelect(undefined)}
      isValidConnection={({ source, target }) => canConnect(graph, source, target)}
      onConnect={({ source, target }) => props.onConnect(source, target)}
    >
      <Background gap={20} />
      <Panel position="top-left" className="tools">
        {props.tools}
      </Panel>
      <Panel position="top-right" className="tools">
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => void flow.zoomOut()} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => void flow.zoomIn()} />
        <IconButton icon={Network} label="Lay out and fit (L)" onClick={tidy} />
      </Panel>
    </ReactFlow>
  );
}
