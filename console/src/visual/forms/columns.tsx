// The transforms of one input whose settings are just columns.

import { CopyMinus, ListChecks, ListX, PenLine, Sigma } from "lucide-react";
import type { ReactNode } from "react";
import { RowsField, SelectField, TextField } from "../../ui/fields";
import { kind, member, type FormProps } from "../nodeKind";
import { ColumnField, ColumnsField, pathText, type Path } from "./columnFields";

interface Paths {
  Paths?: Path[];
}

interface Renaming {
  SourcePath?: Path;
  TargetPath?: Path;
}

interface Aggregation {
  Groups?: Path[];
  Aggs?: { Column: Path; AggFunc: string }[];
}

const AGGREGATES =
  "count countDistinct sum sumDistinct avg min max first last stddev_samp stddev_pop var_samp var_pop skewness kurtosis";
const BLANK_AGGREGATE = { Column: [], AggFunc: "count" };

function listText(paths: Path[] | undefined): string | undefined {
  return paths?.map(pathText).join(", ");
}

function pathsForm(label: string) {
  return (props: FormProps<Paths>) => (
    <ColumnsField label={label} input={props.inputs[0]} {...member(props, "Paths")} />
  );
}

function RenameForm({ settings, inputs, set }: FormProps<Renaming>): ReactNode {
  const name = settings.TargetPath?.at(-1) ?? "";
  const rename = (SourcePath: Path, to: string) =>
    set({ SourcePath, TargetPath: to ? [...SourcePath.slice(0, -1), to] : [] });
  return (
    <>
      <ColumnField
        label="Column"
        input={inputs[0]}
        value={settings.SourcePath}
        onChange={(path) => rename(path, name)}
      />
      <TextField
        label="New name"
        value={name}
        onChange={(typed) => rename(settings.SourcePath ?? [], typed)}
      />
    </>
  );
}

function AggregateForm(props: FormProps<Aggregation>): ReactNode {
  const [input] = props.inputs;
  return (
    <>
      <ColumnsField label="Group by" input={input} {...member(props, "Groups")} />
      <RowsField
        label="Aggregates"
        noun="aggregate"
        blank={BLANK_AGGREGATE}
        {...member(props, "Aggs")}
      >
        {(aggregate, change) => (
          <>
            <SelectField
              bare
              label="Function"
              choices={AGGREGATES.split(" ")}
              value={aggregate.AggFunc}
              onChange={(AggFunc) => change({ ...aggregate, AggFunc })}
            />
            <ColumnField
              bare
              label="Column"
              input={input}
              value={aggregate.Column}
              onChange={(Column) => change({ ...aggregate, Column })}
            />
          </>
        )}
      </RowsField>
    </>
  );
}

export const COLUMN_KINDS = [
  kind<Paths>({
    types: ["SelectFields"],
    label: "Select fields",
    about: "Keep some columns",
    icon: ListChecks,
    group: "transform",
    initial: { Paths: [] },
    Form: pathsForm("Columns to keep"),
    summary: ({ Paths }) => listText(Paths),
  }),
  kind<Paths>({
    types: ["DropFields"],
    label: "Drop fields",
    about: "Remove some columns",
    icon: ListX,
    group: "transform",
    initial: { Paths: [] },
    Form: pathsForm("Columns to drop"),
    summary: ({ Paths }) => listText(Paths),
  }),
  kind<Renaming>({
    types: ["RenameField"],
    label: "Rename field",
    about: "Give a column another name",
    icon: PenLine,
    group: "transform",
    initial: { SourcePath: [], TargetPath: [] },
    Form: RenameForm,
    summary: ({ SourcePath, TargetPath }) => `${pathText(SourcePath)} → ${pathText(TargetPath)}`,
  }),
  kind<Aggregation>({
    types: ["Aggregate"],
    label: "Aggregate",
    about: "Count, sum or average by group",
    icon: Sigma,
    group: "transform",
    initial: { Groups: [], Aggs: [BLANK_AGGREGATE] },
    Form: AggregateForm,
    summary: ({ Aggs }) => Aggs?.map((agg) => `${agg.AggFunc}(${pathText(agg.Column)})`).join(", "),
  }),
  kind<{ Columns?: Path[] }>({
    types: ["DropDuplicates"],
    label: "Drop duplicates",
    about: "Keep one of each row",
    icon: CopyMinus,
    group: "transform",
    initial: {},
    Form: (props) => (
      <ColumnsField
        label="Columns that make rows alike"
        hint="With none ticked, whole rows are compared."
        nested={false}
        input={props.inputs[0]}
        {...member(props, "Columns")}
      />
    ),
    summary: ({ Columns }) => (Columns?.length ? `By ${listText(Columns)}` : "By whole rows"),
  }),
];
