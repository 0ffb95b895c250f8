import type { ReactNode } from "react";
import type { Run } from "../api/types";
import { durationText, numberText, timeText } from "../ui/format";
import { Card } from "../ui/Page";
import { toneOf } from "../ui/StateBadge";
import { runHref, secondsOf } from "./run";

interface Bar {
  name: string;
  tone: string;
  value: number;
}

/** The least of 2, 4, 6, 8, 10, 20, 40 and so on that is not below the value. */
function roundedUp(value: number): number {
  const step = 2 * 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / step) * step;
}

function Chart(props: {
  title: string;
  runs: Run[];
  barsOf: (run: Run) => Bar[];
  text: (value: number) => string;
  least: number;
  legend: [string, string][];
}): ReactNode {
  const { title, runs, barsOf, text } = props;
  const top = roundedUp(Math.max(props.least, ...runs.flatMap(barsOf).map((bar) => bar.value)));
  const legend = props.legend.map(([tone, name]) => (
    <span key={name} className={`legend ${tone}`}>
      {name}
    </span>
  ));
  return (
    <Card title={title} actions={legend}>
      <div className="chart">
        <div className="axis">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{text(value)}</span>
          ))}
        </div>
        <div className="plot">
          {runs.map((run) => {
            const bars = barsOf(run);
            const values = bars.map(({ name, value }) => `${name}: ${text(value)}`);
            const summary = [timeText(run.StartedOn), ...values].join("\n");
            return (
              <a key={run.Id} href={runHref(run)} title={summary} tabIndex={-1}>
                {bars.map(({ name, tone, value }) => (
                  <i key={name} className={tone} style={{ height: `${(100 * value) / top}%` }} />
                ))}
              </a>
            );
          })}
        </div>
        <p>Oldest to newest</p>
      </div>
    </Card>
  );
}

export function RunCharts({ runs }: { runs: Run[] }): ReactNode {
  const inOrder = runs.toReversed();
  return (
    <div className="side-by-side">
      <Chart
        title="Duration"
        runs={inOrder}
        barsOf={(run) => [
          { name: "Duration", tone: toneOf(run.JobRunState), value: secondsOf(run) ?? 0 },
        ]}
        text={durationText}
        least={0.1}
        legend={[
          ["good", "Succeeded"],
          ["bad", "Failed"],
        ]}
      />
      <Chart
        title="Rows"
        runs={inOrder}
        barsOf={(run) => [
          { name: "In", tone: "of-source", value: run.RowsIn ?? 0 },
          { name: "Out", tone: "of-target", value: run.RowsOut ?? 0 },
        ]}
        text={numberText}
        least={2}
        legend={[
          ["of-source", "In"],
          ["of-target", "Out"],
        ]}
      />
    </div>
  );
}
