// Fields that choose among the columns of a node's input.

import type { ReactNode } from "react";
import type { DataType } from "../../api/types";
import { CheckField, Group, SelectField } from "../../ui/fields";
import { typeText } from "../../ui/FrameGrid";
import type { Input } from "../nodeKind";

/** A column, or a field within one. */
export type Path = string[];

export function pathText(path: Path | undefined): string {
  return path?.join(".") ?? "";
}

/** With `nested`, each struct is followed by its fields. */
export function columnsIn(
  fields: Input["fields"],
  nested: boolean,
  parent: Path = [],
): { path: Path; type: DataType }[] {
  return (fields ?? []).flatMap(({ name, container }) => [
    { path: [...parent, name], type: container },
    ...(nested ? columnsIn(container.fields, true, [...parent, name]) : []),
  ]);
}

export function keyOf(path: Path): string {
  return JSON.stringify(path);
}

export const NO_COLUMNS = "Its input's columns show here once that has a preview.";
export const MISSING = "not in the sample";

interface Props<Value> {
  label: string;
  input: Input | undefined;
  value: Value | undefined;
  onChange: (value: Value) => void;
  nested?: boolean;
}

export function ColumnField(props: Props<Path> & { bare?: boolean }): ReactNode {
  const { label, bare, input, value, onChange, nested = true } = props;
  return (
    <SelectField
      {...{ label, bare }}
      choices={columnsIn(input?.fields, nested).map(({ path }) => [keyOf(path), pathText(path)])}
      unknown={() => pathText(value) + (input?.fields ? ` (${MISSING})` : "")}
      value={value?.length ? keyOf(value) : ""}
      onChange={(key) => onChange(JSON.parse(key) as Path)}
    />
  );
}

/** The value is in the order in which the columns were ticked. */
export function ColumnsField(props: Props<Path[]> & { hint?: string }): ReactNode {
  const { label, input, value: chosen = [], onChange, nested = true } = props;
  const offered = new Map<string, [Path, string]>(
    columnsIn(input?.fields, nested).map(({ path, type }) => [keyOf(path), [path, typeText(type)]]),
  );
  for (const path of chosen) {
    if (!offered.has(keyOf(path))) offered.set(keyOf(path), [path, input?.fields ? MISSING : ""]);
  }
  const keys = new Set(chosen.map(keyOf));
  return (
    <Group label={label} hint={offered.size === 0 ? NO_COLUMNS : props.hint}>
      <div className="choices">
        {[...offered].map(([key, [path, remark]]) => (
          <CheckField
            key={key}
            label={pathText(path)}
            hint={remark}
            value={keys.has(key)}
            onChange={(isOn) =>
              onChange(isOn ? [...chosen, path] : chosen.filter((other) => keyOf(other) !== key))
            }
          />
        ))}
      </div>
    </Group>
  );
}
