import { FolderTree } from "lucide-react";
import { useState, type ReactNode } from "react";
import { usePages } from "../api/hooks";
import type { Partition, Table } from "../api/types";
import { TextField } from "../ui/fields";
import { timeText } from "../ui/format";
import { List, type ListColumn } from "../ui/List";
import { Card } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { useSettled } from "../ui/settled";

export function Partitions({ table }: { table: Table }): ReactNode {
  const keys = table.PartitionKeys ?? [];
  const [typed, setTyped] = useState("");
  const filter = useSettled(typed.trim(), 250);
  const [query, paging] = usePages(
    "glue.GetPartitions",
    {
      DatabaseName: table.DatabaseName,
      TableName: table.Name,
      Expression: filter || undefined,
      ExcludeColumnSchema: true,
      MaxResults: 50,
    },
    { enabled: keys.length > 0 },
  );
  if (!keys[0]) {
    return (
      <Card>
        <Empty title="This table has no partition keys" icon={FolderTree} />
      </Card>
    );
  }
  const columns: ListColumn<Partition>[] = [
    ...keys.map(({ Name }, at): ListColumn<Partition> => [Name, ({ Values }) => Values[at]]),
    ["Location", ({ StorageDescriptor }) => StorageDescriptor?.Location, "code"],
    ["Created", ({ CreationTime }) => timeText(CreationTime)],
  ];
  const empty = filter ? (
    <Empty title="No partition passes the filter" icon={FolderTree} />
  ) : (
    <Empty title="No partitions yet" icon={FolderTree}>
      A job that updates the catalog adds them as it writes, and so does a crawler.
    </Empty>
  );
  return (
    <>
      <TextField
        bare
        label="Filter"
        placeholder={`Filter, such as ${keys[0].Name} >= '2024'`}
        value={typed}
        onChange={setTyped}
      />
      <Card>
        <Loaded query={query}>
          {({ Partitions }) => <List rows={Partitions} {...{ columns, paging, empty }} />}
        </Loaded>
      </Card>
    </>
  );
}
