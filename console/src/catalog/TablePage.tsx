import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { columnsOf, formatOf } from "../api/catalog";
import { call } from "../api/client";
import { useApi } from "../api/hooks";
import type { Table } from "../api/types";
import { openQueryOf } from "../query/draft";
import { go } from "../routes";
import { Button } from "../ui/Button";
import { DeleteButton } from "../ui/Dialog";
import { timeText } from "../ui/format";
import { FrameGrid } from "../ui/FrameGrid";
import { List } from "../ui/List";
import { Card, Facts, Page, Tabs } from "../ui/Page";
import { Empty, Failure, Loaded } from "../ui/states";
import { Partitions } from "./Partitions";
import { ColumnList, Versions } from "./Versions";

function Schema({ table }: { table: Table }): ReactNode {
  const parameters = Object.entries(table.Parameters ?? {});
  return (
    <>
      <Card>
        <Facts
          facts={{
            Format: formatOf(table),
            Location: table.StorageDescriptor?.Location,
            Version: table.VersionId,
            Updated: timeText(table.UpdateTime),
          }}
        />
      </Card>
      <Card title={`Columns (${columnsOf(table).length})`}>
        <ColumnList table={table} />
      </Card>
      {parameters.length > 0 && (
        <Card title="Parameters">
          <List
            rows={parameters}
            columns={[
              ["Name", ([name]) => name, "code"],
              ["Value", ([, value]) => value, "code"],
            ]}
          />
        </Card>
      )}
    </>
  );
}

/** The rows as a job would read them. */
function Sample({ table }: { table: Table }): ReactNode {
  const isView = formatOf(table) === "view";
  const source = { CatalogSource: { Database: table.DatabaseName, Table: table.Name } };
  const query = useApi(
    "mastic.GetPreview",
    { CodeGenConfigurationNodes: { source }, NodeId: "source", SampleRows: 100 },
    { enabled: !isView, refetchOnWindowFocus: false },
  );
  return (
    <Card>
      {isView ? (
        <Empty title="A view has no rows of its own">Query it to see what it gives.</Empty>
      ) : (
        <Loaded query={query}>
          {({ Frames: [frame], Error }) =>
            frame ? <FrameGrid frame={frame} /> : <Failure error={Error} />
          }
        </Loaded>
      )}
    </Card>
  );
}

const TABS = new Map([
  ["schema", Schema],
  ["partitions", Partitions],
  ["sample", Sample],
  ["versions", Versions],
]);

export function TablePage(props: { database: string; name: string; tab?: string }): ReactNode {
  const { database, name, tab = "schema" } = props;
  const request = { DatabaseName: database, Name: name };
  const query = useApi("glue.GetTable", request);
  const remove = async () => {
    await call("glue.DeleteTable", request);
    go("catalog", database);
  };
  return (
    <Page
      title={name}
      above={[
        ["Catalog", ["catalog"]],
        [database, ["catalog", database]],
      ]}
      actions={
        query.data && (
          <>
            <DeleteButton what={name} act={remove}>
              The table, its versions and its partitions leave the catalog. Its data stays.
            </DeleteButton>
            <Button icon={SquareTerminal} onClick={() => openQueryOf(database, name)}>
              Query this table
            </Button>
          </>
        )
      }
      tabs={
        <Tabs
          route={["catalog", database, name]}
          labels={["Schema", "Partitions", "Sample", "Versions"]}
          current={tab}
        />
      }
    >
      <Loaded query={query}>
        {({ Table }) => {
          const Tab = TABS.get(tab) ?? Schema;
          return <Tab table={Table} />;
        }}
      </Loaded>
    </Page>
  );
}
