import type { ReactNode } from "react";
import { columnsOf } from "../api/catalog";
import { usePages } from "../api/hooks";
import type { Table } from "../api/types";
import { Dialog, Opener } from "../ui/Dialog";
import { timeText } from "../ui/format";
import { List } from "../ui/List";
import { Card } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";

export function ColumnList({ table }: { table: Table }): ReactNode {
  const keyBadge = <span className="tag">partition key</span>;
  return (
    <List
      rows={columnsOf(table)}
      columns={[
        [
          "Name",
          (column) => (
            <>
              {column.Name} {table.PartitionKeys?.includes(column) && keyBadge}
            </>
          ),
        ],
        ["Type", ({ Type }) => Type, "code"],
        ["Comment", ({ Comment }) => Comment],
      ]}
      empty={<Empty title="No columns" />}
    />
  );
}

function changesOf(table: Table, earlier: Table): ReactNode {
  const typesOf = (of: Table) => new Map(columnsOf(of).map(({ Name, Type }) => [Name, Type]));
  const [now, before] = [typesOf(table), typesOf(earlier)];
  const changes = [...new Set([...now.keys(), ...before.keys()])].flatMap((name) => {
    if (!before.has(name)) return [["good", `+ ${name} ${now.get(name)}`]];
    if (!now.has(name)) return [["bad", `− ${name}`]];
    const retyped = `${name} ${before.get(name)} → ${now.get(name)}`;
    return now.get(name) === before.get(name) ? [] : [["", retyped]];
  });
  if (changes.length === 0) return "None to its columns";
  return changes.map(([tone, text]) => (
    <span key={text} className={`tag ${tone}`}>
      {text}
    </span>
  ));
}

export function Versions({ table }: { table: Table }): ReactNode {
  const [query, paging] = usePages("glue.GetTableVersions", {
    DatabaseName: table.DatabaseName,
    TableName: table.Name,
  });
  return (
    <Card>
      <Loaded query={query}>
        {({ TableVersions }) => (
          <List
            rows={TableVersions.map((version, at) => ({
              ...version,
              earlier: TableVersions[at + 1]?.Table,
            }))}
            paging={paging}
            columns={[
              ["Version", ({ VersionId }) => VersionId],
              ["Saved", ({ Table }) => timeText(Table.UpdateTime)],
              ["Columns", ({ Table }) => columnsOf(Table).length, "number"],
              ["Changes", ({ Table, earlier }) => earlier && changesOf(Table, earlier)],
              [
                "",
                ({ Table, VersionId }) => (
                  <Opener label="Show schema" look="quiet">
                    {(close) => (
                      <Dialog title={`Version ${VersionId}`} onClose={close}>
                        <ColumnList table={Table} />
                      </Dialog>
                    )}
                  </Opener>
                ),
                "end",
              ],
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
