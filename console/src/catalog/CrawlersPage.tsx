import { Play, Plus, Radar, ScrollText, Square } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../api/client";
import { useAction, usePages } from "../api/hooks";
import type { Crawler } from "../api/types";
import { href } from "../routes";
import { Log } from "../runs/Log";
import { Button } from "../ui/Button";
import { DeleteButton, Dialog, Opener } from "../ui/Dialog";
import { timeText } from "../ui/format";
import { List, type ListColumn } from "../ui/List";
import { Card, Page } from "../ui/Page";
import { isLive, StateBadge } from "../ui/StateBadge";
import { Empty, Failure, Loaded } from "../ui/states";
import { NewCrawler } from "./NewCrawler";

function pathsOf({ Targets }: Crawler): string {
  const targets = [...(Targets.S3Targets ?? []), ...(Targets.JdbcTargets ?? [])];
  return targets.map(({ Path }) => Path).join(", ");
}

function stateOf({ State, LastCrawl }: Crawler): ReactNode {
  return <StateBadge state={isLive(State) ? State : (LastCrawl?.Status ?? State)} />;
}

function logButton({ Name, LastCrawl }: Crawler): ReactNode {
  if (!LastCrawl) return null;
  return (
    <Opener label={`Log of ${Name}`} icon={ScrollText} look="icon">
      {(close) => (
        <Dialog title={`Last crawl of ${Name}`} wide onClose={close}>
          <Failure error={LastCrawl.ErrorMessage} />
          <Log group="/aws-glue/crawlers" runId={LastCrawl.LogStream} isLive={false} />
        </Dialog>
      )}
    </Opener>
  );
}

export function CrawlersPage(): ReactNode {
  const [query, paging] = usePages(
    "glue.GetCrawlers",
    { MaxResults: 50 },
    { refetchInterval: 1000 },
  );
  const toggle = useAction(({ Name, State }: Crawler) =>
    call(isLive(State) ? "glue.StopCrawler" : "glue.StartCrawler", { Name }),
  );
  const columns: ListColumn<Crawler>[] = [
    ["Crawler", ({ Name }) => Name],
    ["Reads", pathsOf, "code"],
    ["Database", ({ DatabaseName: name = "" }) => <a href={href("catalog", name)}>{name}</a>],
    ["Schedule", ({ Schedule }) => Schedule?.ScheduleExpression, "code"],
    ["State", stateOf],
    ["Last crawl", ({ LastCrawl }) => timeText(LastCrawl?.StartTime)],
    [
      "",
      (crawler) => (
        <div className="actions">
          {logButton(crawler)}
          <DeleteButton
            what={crawler.Name}
            act={() => call("glue.DeleteCrawler", { Name: crawler.Name })}
          >
            The tables that it made stay.
          </DeleteButton>
          <Button
            icon={isLive(crawler.State) ? Square : Play}
            onClick={() => toggle.mutate(crawler)}
          >
            {isLive(crawler.State) ? "Stop" : "Run"}
          </Button>
        </div>
      ),
      "end",
    ],
  ];
  return (
    <Page
      title="Crawlers"
      actions={
        <Opener label="New crawler" icon={Plus} look="primary">
          {(close) => <NewCrawler onClose={close} />}
        </Opener>
      }
    >
      <Failure error={toggle.error} />
      <Card>
        <Loaded query={query}>
          {({ Crawlers }) => (
            <List
              rows={Crawlers}
              keyOf={({ Name }) => Name}
              {...{ columns, paging }}
              empty={
                <Empty title="No crawlers yet" icon={Radar}>
                  A crawler finds the tables and partitions in a folder or a database.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
