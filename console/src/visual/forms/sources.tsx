import { Cylinder, Database, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { ConnectionField } from "../../catalog/pickers";
import { CheckField, RowsField, SelectField, TextField } from "../../ui/fields";
import { kind, member, type FormProps, type NodeKind } from "../nodeKind";
import { TableFields, tableText, useTable, type NamesTable } from "./TableFields";

interface Files {
  Paths?: string[];
  Recurse?: boolean;
  Multiline?: boolean;
  JsonPath?: string;
  Separator?: string;
  QuoteChar?: string;
  WithHeader?: boolean;
}

const CSV = { Separator: "comma", QuoteChar: "quote", WithHeader: true };

function FilesForm(props: FormProps<Files>): ReactNode {
  const { type, set } = props;
  // Glue refuses the members of other formats.
  const cleared = Object.fromEntries(
    [...Object.keys(CSV), "Escaper", "SkipFirst", "JsonPath", "Multiline"].map((name) => [
      name,
      undefined,
    ]),
  );
  return (
    <>
      <RowsField label="Files or folders" noun="path" blank="" {...member(props, "Paths")}>
        {(path, change) => (
          <TextField
            bare
            label="Path"
            placeholder="s3://bucket/folder/"
            value={path}
            onChange={change}
          />
        )}
      </RowsField>
      <CheckField label="Read subfolders too" {...member(props, "Recurse")} />
      <SelectField
        label="Format"
        choices={[
          ["S3JsonSource", "JSON"],
          ["S3CsvSource", "CSV"],
          ["S3ParquetSource", "Parquet"],
        ]}
        value={type}
        onChange={(chosen) => set({ ...cleared, ...(chosen === "S3CsvSource" && CSV) }, chosen)}
      />
      {type === "S3CsvSource" && (
        <>
          <div className="row">
            <SelectField
              label="Separator"
              choices={["comma", "semicolon", "tab", "pipe", ["ctrla", "Ctrl+A"]]}
              {...member(props, "Separator")}
            />
            <SelectField
              label="Quotes"
              choices={[
                ["quote", "double"],
                ["single_quote", "single"],
                ["disabled", "none"],
              ]}
              {...member(props, "QuoteChar")}
            />
          </div>
          <CheckField label="The first line is a header" {...member(props, "WithHeader")} />
        </>
      )}
      {type === "S3JsonSource" && (
        <TextField
          label="JSON path of the records"
          placeholder="Optional, such as $.items[*]"
          {...member(props, "JsonPath")}
        />
      )}
      {type !== "S3ParquetSource" && (
        <CheckField label="A record may span lines" {...member(props, "Multiline")} />
      )}
    </>
  );
}

type CatalogTable = NamesTable & { PartitionPredicate?: string };

function CatalogForm(props: FormProps<CatalogTable>): ReactNode {
  const { settings, set } = props;
  const key = useTable(settings)?.PartitionKeys?.[0];
  return (
    <>
      <TableFields
        value={settings}
        onChange={(names, table) =>
          set(
            { ...names, PartitionPredicate: undefined },
            table?.PartitionKeys?.length ? "S3CatalogSource" : "CatalogSource",
          )
        }
      />
      {(key ?? settings.PartitionPredicate) && (
        <TextField
          label="Partitions to read"
          placeholder={`All, or such as ${key?.Name} >= '2024'`}
          {...member(props, "PartitionPredicate")}
        />
      )}
    </>
  );
}

type DatabaseTable = NamesTable & { ConnectionName?: string; ConnectionType: string };

function DatabaseForm(props: FormProps<DatabaseTable>): ReactNode {
  const example = props.settings.ConnectionType === "mysql" ? "orders" : "public.orders";
  return (
    <>
      <ConnectionField {...member(props, "ConnectionName")} />
      <TextField label="Table" placeholder={example} {...member(props, "Table")} />
      <TextField
        label="Database"
        placeholder="That of the connection"
        {...member(props, "Database")}
      />
    </>
  );
}

function databaseSource(label: string): NodeKind {
  return kind<DatabaseTable>({
    types: ["DirectJDBCSource"],
    label,
    about: "Read a table through a connection",
    icon: Cylinder,
    group: "source",
    initial: { ConnectionType: label.toLowerCase(), Database: "", Table: "" },
    Form: DatabaseForm,
    summary: ({ Table }) => Table,
  });
}

export const SOURCE_KINDS = [
  kind<Files>({
    types: ["S3JsonSource", "S3CsvSource", "S3ParquetSource"],
    label: "S3 files",
    about: "Read JSON, CSV or Parquet",
    icon: FolderOpen,
    group: "source",
    initial: { Paths: [""], Recurse: true },
    Form: FilesForm,
    summary: ({ Paths }) => Paths?.join(", "),
  }),
  kind<CatalogTable>({
    types: [
      "CatalogSource",
      ...["S3", "Relational", "PostgreSQL", "MySQL"].map((of) => `${of}CatalogSource`),
    ],
    label: "Catalog table",
    about: "Read a table of the catalog",
    icon: Database,
    group: "source",
    initial: {},
    Form: CatalogForm,
    summary: tableText,
  }),
  databaseSource("PostgreSQL"),
  databaseSource("MySQL"),
];
