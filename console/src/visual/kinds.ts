import { Puzzle } from "lucide-react";
import { CODE_KINDS } from "./forms/code";
import { COLUMN_KINDS } from "./forms/columns";
import { COMBINING_KINDS } from "./forms/combining";
import { FILTER } from "./forms/filter";
import { CHANGE_SCHEMA } from "./forms/mapping";
import { SettingsAsJson } from "./forms/SettingsAsJson";
import { SOURCE_KINDS } from "./forms/sources";
import { TARGET_KINDS } from "./forms/targets";
import type { GraphNode } from "./graph";
import type { NodeKind } from "./nodeKind";

export const PALETTE: NodeKind[] = [
  ...SOURCE_KINDS,
  CHANGE_SCHEMA,
  FILTER,
  ...COLUMN_KINDS,
  ...COMBINING_KINDS,
  ...CODE_KINDS,
  ...TARGET_KINDS,
];

export function kindOf({ type, settings }: GraphNode): NodeKind {
  const fitting = PALETTE.filter(({ types }) => types.includes(type));
  const known = fitting.find(({ initial }) => initial.ConnectionType === settings.ConnectionType);
  const group = type.endsWith("Source") ? "source" : type.endsWith("Target") ? "target" : undefined;
  return (
    known ??
    fitting[0] ?? {
      types: [type],
      label: type,
      about: "",
      icon: Puzzle,
      group: group ?? "transform",
      mostInputs: Infinity,
      initial: {},
      Form: SettingsAsJson,
    }
  );
}
