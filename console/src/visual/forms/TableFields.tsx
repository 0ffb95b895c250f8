import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatOf, tablesOf } from "../../api/catalog";
import type { Table } from "../../api/types";
import { DatabaseField } from "../../catalog/pickers";
import { SelectField } from "../../ui/fields";

export interface NamesTable {
  Database?: string;
  Table?: string;
}

export function tableText({ Database, Table }: NamesTable): string | undefined {
  return Table && `${Database}.${Table}`;
}

export function useTable({ Database = "", Table }: NamesTable): Table | undefined {
  return useQuery(tablesOf(Database)).data?.find(({ Name }) => Name === Table);
}

/** Chooses a table of the catalog; with a `format`, only among those that have it. */
export function TableFields(props: {
  value: NamesTable;
  onChange: (value: NamesTable, table?: Table) => void;
  format?: string;
}): ReactNode {
  const { value, onChange, format } = props;
  const { data, error } = useQuery(tablesOf(value.Database ?? ""));
  const tables = data?.filter((table) => !format || formatOf(table) === format);
  const none = format
    ? `It has no table of the format ${format}. Create one in the Catalog, or crawl the database.`
    : "It has no tables.";
  return (
    <>
      <DatabaseField
        value={value.Database}
        onChange={(Database) => onChange({ Database, Table: "" })}
      />
      <SelectField
        label="Table"
        choices={tables?.map(({ Name }) => Name) ?? []}
        hint={tables?.length === 0 ? none : error?.message}
        value={value.Table}
        onChange={(Table) =>
          onChange(
            { Table },
            tables?.find(({ Name }) => Name === Table),
          )
        }
      />
    </>
  );
}
