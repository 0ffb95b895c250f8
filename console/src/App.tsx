import { Database, History, Plug, Radar, SquareTerminal, Workflow } from "lucide-react";
import { Component, type ReactNode } from "react";
import { secretKey } from "./api/login";
import { ConnectionsPage } from "./catalog/ConnectionsPage";
import { CrawlersPage } from "./catalog/CrawlersPage";
import { DatabasesPage } from "./catalog/DatabasesPage";
import { TablePage } from "./catalog/TablePage";
import { TablesPage } from "./catalog/TablesPage";
import { JobPage } from "./jobs/JobPage";
import { JobsPage } from "./jobs/JobsPage";
import logo from "./logo.svg";
import { QueryPage } from "./query/QueryPage";
import { href, useRoute } from "./routes";
import { RunList } from "./runs/RunList";
import { useStore } from "./store";
import { Page } from "./ui/Page";
import { Empty, Failure } from "./ui/states";

const SECTIONS = [
  ["Jobs", Workflow],
  ["Runs", History],
  ["Catalog", Database],
  ["Query", SquareTerminal],
  ["Crawlers", Radar],
  ["Connections", Plug],
] as const;

function pageAt([section = "jobs", first, second, third]: string[]): ReactNode {
  switch (section) {
    case "jobs":
      return first ? <JobPage name={first} tab={second} runId={third} /> : <JobsPage />;
    case "runs":
      return (
        <Page title="Runs">
          <RunList />
        </Page>
      );
    case "catalog":
      if (!first) return <DatabasesPage />;
      if (!second) return <TablesPage database={first} />;
      return <TablePage key={second} database={first} name={second} tab={third} />;
    case "query":
      return <QueryPage />;
    case "crawlers":
      return <CrawlersPage />;
    case "connections":
      return <ConnectionsPage />;
    default:
      return (
        <Page title="Not found">
          <Empty title="There is no such page" action={<a href={href("jobs")}>Go to the jobs</a>} />
        </Page>
      );
  }
}

/** Keeps the navigation, and so unsaved work, when a page cannot show a document. */
class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Page title="This page cannot be shown">
        <Failure error={this.state.error} />
      </Page>
    );
  }
}

export function App(): ReactNode {
  const route = useRoute();
  if (useStore(secretKey) === null) {
    return (
      <main className="state signed-out">
        <img src={logo} alt="" width={44} />
        <h1>Open the link to log in</h1>
        <p>
          <code>mastic serve</code> prints a link when it starts. Each link works for as long as its
          server runs.
        </p>
      </main>
    );
  }
  return (
    <>
      <nav className="sections" aria-label="Sections">
        <img src={logo} alt="Mastic" width={30} />
        {SECTIONS.map(([label, Icon]) => (
          <a
            key={label}
            href={href(label.toLowerCase())}
            aria-current={label.toLowerCase() === (route[0] ?? "jobs") ? "page" : undefined}
          >
            <Icon size={19} strokeWidth={1.75} />
            {label}
          </a>
        ))}
      </nav>
      <Guard key={href(...route.slice(0, 2))}>{pageAt(route)}</Guard>
    </>
  );
}
