// The transforms of two inputs.

import { Layers, Merge } from "lucide-react";
import type { ReactNode } from "react";
import { RowsField, SelectField, type Choices } from "../../ui/fields";
import { kind, member, type FormProps } from "../nodeKind";
import { ColumnField, pathText, type Path } from "./columnFields";

interface Joining {
  JoinType?: string;
  Columns?: { From: string; Keys: Path[] }[];
}

const JOINS: Choices = [
  ["equijoin", "Inner: rows that match"],
  ["left", "Left: all rows of the left"],
  ["right", "Right: all rows of the right"],
  ["outer", "Outer: all rows of both"],
  ["leftsemi", "Semi: left rows that have a match"],
  ["leftanti", "Anti: left rows that have none"],
];

function keyPairs({ Columns: [left, right] = [] }: Joining): [Path, Path][] {
  return left?.Keys.map((key, place) => [key, right?.Keys[place] ?? []]) ?? [];
}

function JoinForm(props: FormProps<Joining>): ReactNode {
  const { settings, inputs, set } = props;
  const sides = settings.Columns ?? [];
  const [left, right] = sides.map(({ From }) => inputs.find(({ id }) => id === From));
  return (
    <>
      <SelectField label="Type of join" choices={JOINS} {...member(props, "JoinType")} />
      {left && right && (
        <RowsField<[Path, Path]>
          label="Keys that must be equal"
          hint={`Left: ${left.name}. Right: ${right.name}.`}
          noun="pair of keys"
          blank={[[], []]}
          value={keyPairs(settings)}
          onChange={(pairs) =>
            set({ Columns: sides.map((side, at) => ({ ...side, Keys: pairs.map((p) => p[at]!) })) })
          }
        >
          {([leftKey, rightKey], change) => (
            <>
              <ColumnField
                bare
                label="Left key"
                input={left}
                value={leftKey}
                onChange={(key) => change([key, rightKey])}
              />
              <ColumnField
                bare
                label="Right key"
                input={right}
                value={rightKey}
                onChange={(key) => change([leftKey, key])}
              />
            </>
          )}
        </RowsField>
      )}
    </>
  );
}

export const COMBINING_KINDS = [
  kind<Joining>({
    types: ["Join"],
    label: "Join",
    about: "Match the rows of two inputs by keys",
    icon: Merge,
    group: "transform",
    mostInputs: 2,
    initial: { JoinType: "equijoin", Columns: [] },
    Form: JoinForm,
    summary: (settings) =>
      keyPairs(settings)
        .map((pair) => pair.map(pathText).join(" = "))
        .join(", "),
    rewire: ({ Columns = [] }, inputs, replaced) => {
      const kept = Columns.map((side) => ({ ...side, From: replaced(side.From) })).filter((side) =>
        inputs.includes(side.From),
      );
      const added = inputs.filter((id) => !kept.some(({ From }) => From === id));
      const Keys = kept[0]?.Keys.map(() => []) ?? [[]];
      return { Columns: [...kept, ...added.map((From) => ({ From, Keys }))] };
    },
  }),
  kind<{ UnionType?: string }>({
    types: ["Union"],
    label: "Union",
    about: "Take the rows of two inputs",
    icon: Layers,
    group: "transform",
    mostInputs: 2,
    initial: { UnionType: "ALL" },
    Form: (props) => (
      <SelectField
        label="Rows to keep"
        hint="Both inputs must have columns of the same names."
        choices={[
          ["ALL", "All"],
          ["DISTINCT", "One of each"],
        ]}
        {...member(props, "UnionType")}
      />
    ),
    summary: ({ UnionType }) => (UnionType === "DISTINCT" ? "One of each row" : "All rows"),
  }),
];
