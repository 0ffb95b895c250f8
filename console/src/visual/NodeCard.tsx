import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { GraphNode } from "./graph";
import { kindOf } from "./kinds";

export type CardNode = Node<{ node: GraphNode; mistake?: string }, "card">;

export function NodeCard({ data: { node, mistake }, selected }: NodeProps<CardNode>): ReactNode {
  const { icon: Icon, group, label, summary } = kindOf(node);
  const line = mistake ?? (summary?.(node.settings) || label);
  return (
    <div className={`node of-${group} ${selected ? "selected" : ""} ${mistake ? "mistaken" : ""}`}>
      {group !== "source" && <Handle type="target" position={Position.Left} />}
      <span className="glyph">{mistake ? <CircleAlert size={17} /> : <Icon size={17} />}</span>
      <div>
        <strong title={node.name}>{node.name}</strong>
        <small title={line}>{line}</small>
      </div>
      {group !== "target" && <Handle type="source" position={Position.Right} />}
    </div>
  );
}
