import { useState, type ReactNode } from "react";
import { call } from "../api/client";
import type { Column } from "../api/types";
import { go } from "../routes";
import { FormDialog, type Closable } from "../ui/Dialog";
import { CheckField, RowsField, SelectField, TextField, type Choices } from "../ui/fields";
import { ConnectionField } from "./pickers";

const FORMATS: Choices = [
  ["json", "JSON"],
  ["csv", "CSV"],
  ["parquet", "Parquet"],
  ["orc", "ORC"],
  ["avro", "Avro"],
  ["postgresql", "PostgreSQL"],
  ["mysql", "MySQL"],
];
const SEPARATORS: Choices = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Pipe"],
];
const TYPES = "string int bigint double decimal(18,2) boolean date timestamp array<string>";

function ColumnsField(props: {
  label: string;
  noun: string;
  value: Column[];
  onChange: (columns: Column[]) => void;
}): ReactNode {
  return (
    <RowsField {...props} blank={{ Name: "", Type: "" }}>
      {(column, change) => (
        <>
          <TextField
            bare
            required
            label={`Name of the ${props.noun}`}
            placeholder="Name"
            value={column.Name}
            onChange={(Name) => change({ ...column, Name })}
          />
          <TextField
            bare
            required
            label={`Type of the ${props.noun}`}
            placeholder="Type"
            suggest={TYPES.split(" ")}
            value={column.Type}
            onChange={(Type) => change({ ...column, Type })}
          />
        </>
      )}
    </RowsField>
  );
}

export function NewTable({ database, onClose }: Closable & { database: string }): ReactNode {
  const [form, setForm] = useState({
    Name: "",
    Classification: "json",
    Location: "",
    ConnectionName: "",
    Separator: ",",
    WithHeader: true,
    Columns: [] as Column[],
    PartitionKeys: [] as Column[],
  });
  const bind = <Member extends keyof typeof form>(member: Member) => ({
    value: form[member],
    onChange: (value: (typeof form)[Member]) => setForm({ ...form, [member]: value }),
  });
  const isInDatabase = ["postgresql", "mysql"].includes(form.Classification);
  const act = async () => {
    const { TableInput } = await call("mastic.GetTableInput", form);
    await call("glue.CreateTable", { DatabaseName: database, TableInput });
    go("catalog", database, form.Name.toLowerCase());
  };
  return (
    <FormDialog title="New table" verb="Create" {...{ act, onClose }}>
      <div className="row">
        <TextField label="Name" required {...bind("Name")} />
        <SelectField label="Format" choices={FORMATS} {...bind("Classification")} />
      </div>
      {isInDatabase && <ConnectionField {...bind("ConnectionName")} />}
      <TextField
        label="Location"
        required
        placeholder={isInDatabase ? "database.schema.table" : "s3://bucket/folder/"}
        {...bind("Location")}
      />
      {form.Classification === "csv" && (
        <>
          <SelectField label="Separator" choices={SEPARATORS} {...bind("Separator")} />
          <CheckField label="The first line is a header" {...bind("WithHeader")} />
        </>
      )}
      <ColumnsField label="Columns" noun="column" {...bind("Columns")} />
      {!isInDatabase && (
        <ColumnsField label="Partition keys" noun="partition key" {...bind("PartitionKeys")} />
      )}
    </FormDialog>
  );
}
