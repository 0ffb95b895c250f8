import { useQuery } from "@tanstack/react-query";
import { Plus, Table2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { columnsOf, formatOf, tablesOf } from "../api/catalog";
import { href } from "../routes";
import { Opener } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { timeText } from "../ui/format";
import { SearchedList } from "../ui/SearchedList";
import { Card, Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { NewTable } from "./NewTable";

export function TablesPage({ database }: { database: string }): ReactNode {
  const query = useQuery(tablesOf(database));
  const [search, setSearch] = useState("");
  return (
    <Page
      title={database}
      above={[["Catalog", ["catalog"]]]}
      actions={
        <>
          <TextField bare label="Search" placeholder="Search" value={search} onChange={setSearch} />
          <Opener label="New table" icon={Plus} look="primary">
            {(close) => <NewTable database={database} onClose={close} />}
          </Opener>
        </>
      }
    >
      <Card>
        <Loaded query={query}>
          {(tables) => (
            <SearchedList
              rows={tables}
              search={search}
              columns={[
                ["Table", ({ Name }) => <a href={href("catalog", database, Name)}>{Name}</a>],
                ["Format", formatOf],
                ["Columns", (table) => columnsOf(table).length, "number"],
                ["Partitioned by", (table) => table.PartitionKeys?.map((k) => k.Name).join(", ")],
                ["Location", (table) => table.StorageDescriptor?.Location, "code"],
                ["Updated", (table) => timeText(table.UpdateTime)],
              ]}
              empty={
                <Empty title="No tables yet" icon={Table2}>
                  Create one, or have a <a href={href("crawlers")}>crawler</a> find them.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
