import { useMemo, type ReactNode } from "react";
import type { DataType, Frame } from "../api/types";
import { Grid } from "./Grid";

declare global {
  interface JSON {
    rawJSON(text: string): object;
  }
}

export function typeText(type: DataType): string {
  if (type.dataType === "decimal") return `decimal(${type.precision},${type.scale})`;
  const inner = type.choices ?? [type.elementType ?? type.valueType ?? []].flat();
  return inner.length > 0 ? `${type.dataType}<${inner.map(typeText).join(", ")}>` : type.dataType;
}

/** Numbers keep their digits, which a double could not hold. */
function cellsOf(row: string): Map<string, string> {
  const record = JSON.parse(row, (_name, value: unknown, context?: { source: string }) =>
    typeof value === "number" && context ? JSON.rawJSON(context.source) : value,
  ) as object;
  return new Map(
    Object.entries(record)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

export function FrameGrid({ frame }: { frame: Frame }): ReactNode {
  return useMemo(() => {
    const fields = frame.Schema.fields ?? [];
    return (
      <Grid
        columns={fields.map(({ name, container }) => ({ name, type: typeText(container) }))}
        rows={frame.Rows.map(cellsOf).map((cells) => fields.map(({ name }) => cells.get(name)))}
      />
    );
  }, [frame]);
}
