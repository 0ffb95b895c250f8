import type { Extension } from "@codemirror/state";
import { useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { columnsOf, tablesOf } from "../api/catalog";
import { sqlLanguage, type Completable } from "../ui/sql";

/** Loads the tables of the chosen database, and of any other once the text names it. */
export function useCatalogSql(databases: string[], chosen: string, text: string): Extension {
  const words = new Set(text.toLowerCase().match(/(?<=")[^"]+(?=")|\w+/g));
  const wanted = databases.filter((name) => name === chosen || words.has(name));
  const loaded = useQueries({ queries: wanted.map(tablesOf) });
  const tablesIn = (database: string): Completable[] =>
    loaded[wanted.indexOf(database)]?.data?.map((table) => [
      table.Name,
      columnsOf(table).map(({ Name, Type = "" }) => ({ name: Name, type: Type })),
    ]) ?? [];
  // As text, so that the editor is set up anew only when a name changes.
  const names = JSON.stringify({
    tables: tablesIn(chosen),
    inUse: wanted.flatMap(tablesIn).filter(([name]) => words.has(name)),
    databases: databases.map((name) => [name, tablesIn(name)]),
  });
  return useMemo(
    () => sqlLanguage("athena", JSON.parse(names) as Parameters<typeof sqlLanguage>[1]),
    [names],
  );
}
