import { Play, Square, SquareTerminal } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { useDatabaseNames } from "../api/catalog";
import { call } from "../api/client";
import { queryClient, useAction, useApi } from "../api/hooks";
import { DatabaseField } from "../catalog/pickers";
import { useStore } from "../store";
import { Button } from "../ui/Button";
import { CodeEditor } from "../ui/CodeEditor";
import { Page, Switcher } from "../ui/Page";
import { isLive } from "../ui/StateBadge";
import { Empty, Failure, Loaded } from "../ui/states";
import { useCatalogSql } from "./completion";
import { queryDraft } from "./draft";
import { QueryHistory } from "./QueryHistory";
import { Results } from "./Results";
import { TableTree } from "./TableTree";

export function QueryPage(): ReactNode {
  const draft = useStore(queryDraft);
  const set = (changes: Partial<typeof draft>) =>
    queryDraft.set({ ...queryDraft.get(), ...changes });
  const databases = useDatabaseNames().data ?? [];
  const database = draft.database ?? databases[0] ?? "";
  const language = useCatalogSql(databases, database, draft.sql);
  const [tab, setTab] = useState("Results");
  const request = { QueryExecutionId: draft.executionId };
  const query = useApi("athena.GetQueryExecution", request, {
    enabled: draft.executionId !== undefined,
    refetchInterval: ({ state }) => isLive(state.data?.QueryExecution.Status.State) && 200,
  });
  const state = query.data?.QueryExecution.Status.State;
  // A statement may have changed the catalog.
  useEffect(() => {
    if (state !== "SUCCEEDED") return;
    for (const operation of ["glue.GetDatabases", "glue.GetTables"])
      void queryClient.invalidateQueries({ queryKey: [operation] });
  }, [state, draft.executionId]);
  const start = useAction(async (QueryString: string) => {
    const { QueryExecutionId } = await call("athena.StartQueryExecution", {
      QueryString,
      QueryExecutionContext: { Database: database || undefined },
    });
    set({ executionId: QueryExecutionId });
    setTab("Results");
  });
  const stop = useAction(() => call("athena.StopQueryExecution", request));
  const isRunning = start.isPending || query.isLoading || isLive(state);
  const run = (sql: string) => sql.trim() && !isRunning && start.mutate(sql);
  return (
    <Page title="Query" fills>
      <div className="query">
        <aside>
          <DatabaseField value={database} onChange={(chosen) => set({ database: chosen })} />
          {database && <TableTree database={database} />}
        </aside>
        <div className="column">
          <CodeEditor
            label="SQL"
            placeholder="SELECT * FROM …"
            language={language}
            value={draft.sql}
            onChange={(sql) => set({ sql })}
            onSubmit={(sql, selected) => run(selected || sql)}
          />
          <div className="toolbar">
            <Switcher labels={["Results", "History"]} current={tab} onChange={setTab} />
            <small className="muted">
              <kbd>Ctrl</kbd> <kbd>Enter</kbd> runs the selection, or all
            </small>
            {isLive(state) && (
              <Button icon={Square} onClick={() => stop.mutate()}>
                Stop
              </Button>
            )}
            <Button
              icon={Play}
              look="primary"
              busy={isRunning}
              disabled={!draft.sql.trim()}
              onClick={() => run(draft.sql)}
            >
              Run
            </Button>
          </div>
          <Failure error={start.error ?? stop.error} />
          {tab === "History" ? (
            <QueryHistory
              onOpen={({ Query, QueryExecutionContext: { Database }, QueryExecutionId }) => {
                set({ sql: Query, database: Database, executionId: QueryExecutionId });
                setTab("Results");
              }}
            />
          ) : draft.executionId === undefined ? (
            <Empty title="Run a query to see its rows" icon={SquareTerminal}>
              The editor takes Athena SQL, and completes the names in the catalog.
            </Empty>
          ) : (
            <Loaded query={query}>
              {({ QueryExecution }) => (
                <Results key={draft.executionId} execution={QueryExecution} />
              )}
            </Loaded>
          )}
        </div>
      </div>
    </Page>
  );
}
