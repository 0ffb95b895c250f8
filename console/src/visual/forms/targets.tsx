import { useQuery } from "@tanstack/react-query";
import { Cylinder, Database, FolderInput } from "lucide-react";
import type { ReactNode } from "react";
import { tablesOf } from "../../api/catalog";
import { DatabaseField } from "../../catalog/pickers";
import { CheckField, SelectField, TextField, type Choices } from "../../ui/fields";
import { kind, member, type FormProps, type NodeKind } from "../nodeKind";
import { ColumnsField, pathText, type Path } from "./columnFields";
import { TableFields, tableText, type NamesTable } from "./TableFields";

type Policy = NamesTable & { EnableUpdateCatalog?: boolean; UpdateBehavior?: string };

interface Updating {
  PartitionKeys?: Path[];
  SchemaChangePolicy?: Policy;
}

interface Files extends Updating {
  Path?: string;
  Format?: string;
  Compression?: string;
}

const UPDATES: Choices = [
  ["", "Leave the catalog as it is"],
  ["UPDATE_IN_DATABASE", "Add partitions and new columns"],
  ["LOG", "Add partitions only"],
];

function UpdateField({ settings, set }: Pick<FormProps<Updating>, "settings" | "set">): ReactNode {
  const policy = settings.SchemaChangePolicy;
  return (
    <SelectField
      label="Catalog update"
      choices={UPDATES}
      value={policy?.EnableUpdateCatalog ? (policy.UpdateBehavior ?? "UPDATE_IN_DATABASE") : ""}
      onChange={(chosen) =>
        set({
          SchemaChangePolicy: {
            ...policy,
            EnableUpdateCatalog: chosen !== "",
            UpdateBehavior: chosen || undefined,
          },
        })
      }
    />
  );
}

function FilesForm(props: FormProps<Files>): ReactNode {
  const { settings, set, inputs } = props;
  const isParquet = props.type === "S3GlueParquetTarget" || settings.Format === "parquet";
  const policy = settings.SchemaChangePolicy ?? {};
  const setPolicy = (changes: Policy) => set({ SchemaChangePolicy: { ...policy, ...changes } });
  const tables = useQuery(tablesOf(policy.Database ?? "")).data;
  const isText = ["json", "csv", "xml"].includes(settings.Format ?? "");
  return (
    <>
      <TextField label="Folder" placeholder="s3://bucket/folder/" {...member(props, "Path")} />
      <div className="row">
        <SelectField
          label="Format"
          choices={[
            ["parquet", "Parquet"],
            ["json", "JSON"],
            ["csv", "CSV"],
            ["orc", "ORC"],
            ["avro", "Avro"],
            ["xml", "XML"],
          ]}
          value={isParquet ? "parquet" : settings.Format}
          onChange={(Format) =>
            Format === "parquet"
              ? set({ Format: undefined, Compression: "snappy" }, "S3GlueParquetTarget")
              : set({ Format, Compression: undefined }, "S3DirectTarget")
          }
        />
        {(isParquet || isText) && (
          <SelectField
            label="Compression"
            choices={["none", "gzip", isParquet ? "snappy" : "bzip2"]}
            value={settings.Compression ?? (isParquet ? "snappy" : "none")}
            onChange={(Compression) => set({ Compression })}
          />
        )}
      </div>
      <ColumnsField
        label="Partition keys"
        nested={false}
        input={inputs[0]}
        hint={settings.PartitionKeys?.map((key) => `${pathText(key)}=…/`).join("")}
        {...member(props, "PartitionKeys")}
      />
      <UpdateField {...{ settings, set }} />
      {policy.EnableUpdateCatalog && (
        <>
          <DatabaseField value={policy.Database} onChange={(Database) => setPolicy({ Database })} />
          <TextField
            label="Table"
            hint="It is created if it is not there."
            suggest={tables?.map(({ Name }) => Name)}
            value={policy.Table}
            onChange={(Table) => setPolicy({ Table })}
          />
        </>
      )}
    </>
  );
}

function CatalogForm({ type, settings, set }: FormProps<NamesTable & Updating>): ReactNode {
  const keys = settings.PartitionKeys ?? [];
  const updating = { EnableUpdateCatalog: true, UpdateBehavior: "LOG" };
  return (
    <>
      <TableFields
        value={settings}
        onChange={(names, table) => {
          const PartitionKeys = table?.PartitionKeys?.map(({ Name }) => [Name]) ?? [];
          // Without an update, queries would not see the rows of a new partition.
          if (PartitionKeys.length > 0)
            set({ ...names, PartitionKeys, SchemaChangePolicy: updating }, "S3CatalogTarget");
          else set({ ...names, PartitionKeys: [], SchemaChangePolicy: undefined }, "CatalogTarget");
        }}
      />
      {keys.length > 0 && <p className="hint">Partitioned by {keys.map(pathText).join(", ")}.</p>}
      {type === "S3CatalogTarget" ? (
        <UpdateField {...{ settings, set }} />
      ) : (
        <CheckField
          label="Add new columns to the table"
          value={false}
          onChange={() =>
            set(
              { SchemaChangePolicy: { ...updating, UpdateBehavior: "UPDATE_IN_DATABASE" } },
              "S3CatalogTarget",
            )
          }
        />
      )}
    </>
  );
}

function databaseTarget(label: string): NodeKind {
  return kind<NamesTable>({
    types: [`${label}CatalogTarget`],
    label: `${label} target`,
    about: "Add rows to a database table",
    icon: Cylinder,
    group: "target",
    initial: {},
    Form: ({ settings, set }) => (
      <TableFields format={label.toLowerCase()} value={settings} onChange={(names) => set(names)} />
    ),
    summary: tableText,
  });
}

export const TARGET_KINDS = [
  kind<Files>({
    types: ["S3GlueParquetTarget", "S3DirectTarget"],
    label: "S3 target",
    about: "Write files, and keep a table current",
    icon: FolderInput,
    group: "target",
    initial: { Path: "", Compression: "snappy", PartitionKeys: [] },
    Form: FilesForm,
    summary: (settings) => settings.Path,
  }),
  kind<NamesTable & Updating>({
    types: ["CatalogTarget", "S3CatalogTarget"],
    label: "Catalog target",
    about: "Add rows to a table of the catalog",
    icon: Database,
    group: "target",
    initial: {},
    Form: CatalogForm,
    summary: tableText,
  }),
  databaseTarget("PostgreSQL"),
  databaseTarget("MySQL"),
];
