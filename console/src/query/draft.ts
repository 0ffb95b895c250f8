// What is in the query editor. It lasts while the user looks at other pages.

import { go } from "../routes";
import { createStore } from "../store";

export const queryDraft = createStore<{ sql: string; database?: string; executionId?: string }>({
  sql: "",
});

export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The earlier text is never lost to this, unless it has run and so is in the history. */
export function openQueryOf(database: string, table: string): void {
  const { sql, executionId } = queryDraft.get();
  const query = `SELECT * FROM ${quotedName(database)}.${quotedName(table)} LIMIT 100`;
  queryDraft.set({ sql: sql.trim() && !executionId ? `${sql}\n\n${query}` : query, database });
  go("query");
}
