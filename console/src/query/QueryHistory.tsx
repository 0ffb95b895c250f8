import { keepPreviousData } from "@tanstack/react-query";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { useApi, usePages } from "../api/hooks";
import type { QueryExecution } from "../api/types";
import { bytesText, durationText, timeText } from "../ui/format";
import { List } from "../ui/List";
import { StateBadge } from "../ui/StateBadge";
import { Empty, Loaded } from "../ui/states";

export function QueryHistory({ onOpen }: { onOpen: (query: QueryExecution) => void }): ReactNode {
  const [ids, paging] = usePages("athena.ListQueryExecutions", { MaxResults: 25 });
  const query = useApi(
    "athena.BatchGetQueryExecution",
    { QueryExecutionIds: ids.data?.QueryExecutionIds },
    { enabled: ids.isSuccess, placeholderData: keepPreviousData },
  );
  const opener = (execution: QueryExecution) => (
    <button className="link" title={execution.Query} onClick={() => onOpen(execution)}>
      {execution.Query.slice(0, 200)}
    </button>
  );
  return (
    <div className="scrolls">
      <Loaded query={ids}>
        {() => (
          <Loaded query={query}>
            {({ QueryExecutions }) => (
              <List
                rows={QueryExecutions}
                paging={paging}
                columns={[
                  ["Query", opener, "code"],
                  ["State", ({ Status }) => <StateBadge state={Status.State} />],
                  ["Started", ({ Status }) => timeText(Status.SubmissionDateTime)],
                  [
                    "Duration",
                    ({ Statistics }) => durationText(Statistics.TotalExecutionTimeInMillis / 1000),
                    "number",
                  ],
                  [
                    "Scanned",
                    ({ Statistics }) => bytesText(Statistics.DataScannedInBytes),
                    "number",
                  ],
                ]}
                empty={<Empty title="No queries yet" icon={History} />}
              />
            )}
          </Loaded>
        )}
      </Loaded>
    </div>
  );
}
