// The catalog's listings, which forms and completion share.

import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { wholeList } from "./hooks";
import type { Column, Connection, Table } from "./types";

export function useDatabaseNames(): UseQueryResult<string[]> {
  return useQuery(
    wholeList("glue.GetDatabases", {}, (page) => page.DatabaseList.map(({ Name }) => Name)),
  );
}

export function tablesOf(DatabaseName: string): UseQueryOptions<Table[]> {
  return {
    ...wholeList("glue.GetTables", { DatabaseName }, (page) => page.TableList),
    enabled: DatabaseName !== "",
  };
}

export function useConnections(): UseQueryResult<Connection[]> {
  return useQuery(
    wholeList("glue.GetConnections", { HidePassword: true }, (page) => page.ConnectionList),
  );
}

/** With its partition keys. */
export function columnsOf(table: Table): Column[] {
  return [...(table.StorageDescriptor?.Columns ?? []), ...(table.PartitionKeys ?? [])];
}

export function formatOf(table: Table): string {
  return table.TableType === "VIRTUAL_VIEW" ? "view" : (table.Parameters?.classification ?? "");
}
