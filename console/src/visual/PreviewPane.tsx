import { Eye, RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Frame, Preview } from "../api/types";
import { IconButton } from "../ui/Button";
import { SelectField } from "../ui/fields";
import { counted, numberText } from "../ui/format";
import { FrameGrid, typeText } from "../ui/FrameGrid";
import { List } from "../ui/List";
import { Switcher } from "../ui/Page";
import { Empty, Failure, Loading } from "../ui/states";
import { columnsIn, pathText } from "./forms/columnFields";
import type { GraphNode } from "./graph";
import type { Previews } from "./previews";

const SAMPLES = [100, 1000, 10_000, 100_000];

interface Props {
  node: GraphNode;
  previews: Previews;
  sampleRows: number;
  onSampleRows: (rows: number) => void;
}

function Schema({ frame }: { frame: Frame }): ReactNode {
  return (
    <div className="scrolls">
      <List
        rows={columnsIn(frame.Schema.fields, true)}
        columns={[
          ["Column", ({ path }) => pathText(path)],
          ["Type", ({ type }) => typeText(type), "code"],
        ]}
        empty={<p className="note">No columns</p>}
      />
    </div>
  );
}

function Body(props: { tab: string; id: string; preview: Preview; frame?: Frame }): ReactNode {
  const { tab, id, preview, frame } = props;
  if (tab === "Log") return <pre className="log">{preview.Log || <i>Nothing was printed</i>}</pre>;
  if (preview.Error) return <Failure error={preview.Error} />;
  if (frame) return tab === "Rows" ? <FrameGrid frame={frame} /> : <Schema frame={frame} />;
  return (
    <Empty title="No preview yet" icon={Eye}>
      {id in preview.NodeErrors
        ? "Complete this node's form."
        : "A node before this has a mistake."}
    </Empty>
  );
}

export function PreviewPane({ node, previews, sampleRows, onSampleRows }: Props): ReactNode {
  const [tab, setTab] = useState("Rows");
  const [frameName, setFrameName] = useState("");
  const query = previews.of(node.id);
  // While the user types, the node's last rows stay in sight.
  const [last, setLast] = useState<{ id: string; preview: Preview }>();
  if (query?.data && (last?.preview !== query.data || last.id !== node.id))
    setLast({ id: node.id, preview: query.data });
  const preview = last?.id === node.id ? last.preview : undefined;
  const frames = preview?.Frames ?? [];
  const frame = frames.find(({ Name }) => Name === frameName) ?? frames[0];
  const isBusy = previews.lag || Boolean(query?.isFetching);
  return (
    <section className="preview" aria-label="Preview" aria-busy={isBusy}>
      <div className="toolbar">
        <Switcher labels={["Rows", "Schema", "Log"]} current={tab} onChange={setTab} />
        {frames.length > 1 && (
          <SelectField
            bare
            label="Frame to show"
            choices={frames.map(({ Name }) => Name)}
            value={frame?.Name}
            onChange={setFrameName}
          />
        )}
        {frame && <small className="muted">{counted(frame.Rows.length, "row")} shown, from</small>}
        <SelectField
          bare
          label="Sample"
          choices={SAMPLES.map((rows) => [String(rows), `${numberText(rows)} of each source`])}
          value={String(sampleRows)}
          onChange={(rows) => onSampleRows(Number(rows))}
        />
        <IconButton
          icon={RefreshCw}
          label="Preview again"
          busy={isBusy}
          onClick={() => void query?.refetch()}
        />
      </div>
      {query?.error ? (
        <Failure error={query.error} />
      ) : preview ? (
        <Body id={node.id} {...{ tab, preview, frame }} />
      ) : (
        <Loading />
      )}
    </section>
  );
}
