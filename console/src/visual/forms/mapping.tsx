import { ChevronRight, TableProperties } from "lucide-react";
import { Fragment, useEffect, type ReactNode } from "react";
import type { DataType } from "../../api/types";
import { IconButton } from "../../ui/Button";
import { CheckField, Group, SelectField, TextField } from "../../ui/fields";
import { counted } from "../../ui/format";
import { typeText } from "../../ui/FrameGrid";
import { kind, type FormProps, type Input } from "../nodeKind";
import { MISSING, NO_COLUMNS, pathText, type Path } from "./columnFields";

interface Mapping {
  FromPath?: Path;
  FromType?: string;
  ToKey?: string;
  ToType?: string;
  Dropped?: boolean;
  Children?: Mapping[];
}

interface Settings {
  Mapping?: Mapping[];
}

const TYPES = "string int long double decimal(18,2) boolean date timestamp short byte float binary";

/** A column of only nulls, or of several types, is safest as text. */
function unchanged(name: string, type: DataType, parent: Path): Mapping {
  const FromType = type.dataType === "decimal" ? typeText(type) : type.dataType;
  const ToType = ["null", "choice"].includes(FromType) ? "string" : FromType;
  return { FromPath: [...parent, name], FromType, ToKey: name, ToType, Dropped: false };
}

function allUnchanged(fields: Input["fields"], parent: Path): Mapping[] {
  return fields?.map(({ name, container }) => unchanged(name, container, parent)) ?? [];
}

function Rows(props: {
  mappings: Mapping[];
  fields: Input["fields"];
  parent: Path;
  onChange: (mappings: Mapping[]) => void;
}): ReactNode {
  const { mappings, fields, parent, onChange } = props;
  const nameOf = (mapping: Mapping) => mapping.FromPath?.at(-1);
  const mapped = new Set(mappings.map(nameOf));
  // A column that came to the input later is not passed on until it is ticked.
  const others = allUnchanged(fields, parent).filter((mapping) => !mapped.has(nameOf(mapping)));
  const rows = [...mappings, ...others.map((mapping) => ({ ...mapping, Dropped: true }))];
  return rows.map((mapping, place) => {
    const set = (changes: Mapping) => onChange(rows.with(place, { ...mapping, ...changes }));
    const name = nameOf(mapping) ?? "";
    const path = [...parent, name];
    const type = fields?.find((field) => field.name === name)?.container;
    const hasChildren = Boolean(mapping.Children?.length);
    return (
      <Fragment key={place}>
        <div className={mapping.Dropped ? "mapping dropped" : "mapping"}>
          <div style={{ paddingLeft: 14 * parent.length }}>
            <CheckField
              label={name}
              hint={type ? typeText(type) : fields && MISSING}
              value={!mapping.Dropped}
              onChange={(isKept) => set({ Dropped: !isKept })}
            />
            {type?.fields && !hasChildren && (
              <IconButton
                icon={ChevronRight}
                label={`Map the fields of ${name}`}
                onClick={() => set({ Children: allUnchanged(type.fields, path) })}
              />
            )}
          </div>
          <TextField
            bare
            label={`New name of ${pathText(path)}`}
            value={mapping.ToKey}
            onChange={(ToKey) => set({ ToKey })}
          />
          {!hasChildren && (
            <SelectField
              bare
              label={`New type of ${pathText(path)}`}
              choices={[...new Set([...TYPES.split(" "), mapping.FromType ?? "string"])]}
              value={mapping.ToType}
              onChange={(ToType) => set({ ToType })}
            />
          )}
        </div>
        {hasChildren && !mapping.Dropped && (
          <Rows
            mappings={mapping.Children ?? []}
            fields={type?.fields}
            parent={path}
            onChange={(Children) => set({ Children })}
          />
        )}
      </Fragment>
    );
  });
}

function MappingForm({ settings, inputs, set, fill }: FormProps<Settings>): ReactNode {
  const mappings = settings.Mapping ?? [];
  const fields = inputs[0]?.fields;
  const isBlank = mappings.length === 0;
  useEffect(() => {
    if (isBlank && fields?.length) fill({ Mapping: allUnchanged(fields, []) });
  }, [isBlank, fields, fill]);
  return (
    <Group label="Columns, with their new names and types" hint={isBlank && NO_COLUMNS}>
      <Rows {...{ mappings, fields }} parent={[]} onChange={(Mapping) => set({ Mapping })} />
    </Group>
  );
}

export const CHANGE_SCHEMA = kind<Settings>({
  types: ["ApplyMapping"],
  label: "Change schema",
  about: "Rename, retype and drop columns",
  icon: TableProperties,
  group: "transform",
  initial: { Mapping: [] },
  Form: MappingForm,
  summary: ({ Mapping = [] }) =>
    counted(Mapping.filter(({ Dropped }) => !Dropped).length, "column"),
});
