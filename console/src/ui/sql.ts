import { sql, SQLDialect, StandardSQL, type SQLNamespace } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";

const COMMON = { caseInsensitiveIdentifiers: true, ...StandardSQL.spec };
const DIALECTS = {
  athena: SQLDialect.define(COMMON),
  spark: SQLDialect.define({ ...COMMON, identifierQuotes: "`", doubleQuotedStrings: true }),
};

/** A table's name and its columns. */
export type Completable = [string, { name: string; type: string }[]];

function completionsOf([, columns]: Completable, quote: string) {
  return columns.map(({ name, type }) => ({
    label: name,
    detail: type,
    type: "property",
    boost: 1,
    apply: /^[a-z_]\w*$/i.test(name) ? name : quote + name.replaceAll(quote, quote + quote) + quote,
  }));
}

/** Completes names: of the `tables` and those in other `databases`, and without a table's name
 * before them, the columns of those `inUse`. */
export function sqlLanguage(
  dialect: keyof typeof DIALECTS,
  names: { tables: Completable[]; inUse: Completable[]; databases?: [string, Completable[]][] },
): Extension {
  const quote = dialect === "spark" ? "`" : '"';
  const namespaceOf = (tables: Completable[]): Record<string, SQLNamespace> =>
    Object.fromEntries(tables.map((table) => [table[0], completionsOf(table, quote)]));
  const schema = {
    ...Object.fromEntries(names.databases?.map(([name, of]) => [name, namespaceOf(of)]) ?? []),
    ...namespaceOf(names.tables),
  };
  const tables = names.inUse.flatMap((table) => completionsOf(table, quote));
  return sql({ dialect: DIALECTS[dialect], schema, tables, upperCaseKeywords: true });
}
