import { CircleCheck, Download } from "lucide-react";
import type { ReactNode } from "react";
import { callAll } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import type { QueryExecution } from "../api/types";
import { Button } from "../ui/Button";
import { download } from "../ui/download";
import { bytesText, counted, durationText } from "../ui/format";
import { Grid } from "../ui/Grid";
import { Pager } from "../ui/List";
import { isLive, StateBadge } from "../ui/StateBadge";
import { Empty, Failure, Loaded, Loading } from "../ui/states";

const PAGE_SIZE = 200;

interface Props {
  execution: QueryExecution;
}

function isCsv(execution: QueryExecution): boolean {
  return execution.ResultConfiguration.OutputLocation.endsWith(".csv");
}

function Rows({ execution }: Props): ReactNode {
  const { QueryExecutionId } = execution;
  const [query, paging] = usePages(
    "athena.GetQueryResults",
    { QueryExecutionId, MaxResults: PAGE_SIZE },
    { refetchOnWindowFocus: false },
  );
  // The first row of a query's result holds the names of its columns.
  const header = isCsv(execution) ? 1 : 0;
  return (
    <Loaded query={query}>
      {({ ResultSet: { Rows, ResultSetMetadata }, UpdateCount }) =>
        Rows.length === 0 ? (
          <Empty title="Done" icon={CircleCheck}>
            {UpdateCount > 0 && `It wrote ${counted(UpdateCount, "row")}.`}
          </Empty>
        ) : (
          <>
            <Grid
              columns={ResultSetMetadata.ColumnInfo.map((c) => ({ name: c.Name, type: c.Type }))}
              rows={Rows.slice(paging.page === 0 ? header : 0).map(({ Data }) =>
                header ? Data.map((cell) => cell.VarCharValue) : Data[0]!.VarCharValue!.split("\t"),
              )}
              firstNumber={Math.max(1, paging.page * PAGE_SIZE + 1 - header)}
            />
            <Pager paging={paging} />
          </>
        )
      }
    </Loaded>
  );
}

export function Results({ execution }: Props): ReactNode {
  const { QueryExecutionId, Status, Statistics } = execution;
  const save = useAction(async () => {
    const pages = await callAll("mastic.GetResultFile", { QueryExecutionId });
    download(
      `${QueryExecutionId}.csv`,
      pages.map((page) => Uint8Array.fromBase64(page.Base64)),
    );
  });
  const hasSucceeded = Status.State === "SUCCEEDED";
  return (
    <>
      <div className="toolbar">
        <span className="muted">
          <StateBadge state={Status.State} />{" "}
          {durationText(Statistics.TotalExecutionTimeInMillis / 1000)}
          {hasSucceeded && ` · ${bytesText(Statistics.DataScannedInBytes)} scanned`}
        </span>
        {hasSucceeded && isCsv(execution) && (
          <Button icon={Download} look="quiet" busy={save.isPending} onClick={() => save.mutate()}>
            Download CSV
          </Button>
        )}
      </div>
      <Failure error={save.error ?? Status.StateChangeReason} />
      {isLive(Status.State) && <Loading />}
      {hasSucceeded && <Rows execution={execution} />}
    </>
  );
}
