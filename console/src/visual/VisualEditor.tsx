import { ReactFlowProvider } from "@xyflow/react";
import { Eye, Plus, Redo2, Undo2, Workflow } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import type { ChangeDraft, Draft } from "../jobs/draft";
import { bookmarkOption } from "../jobs/job";
import { Button, IconButton } from "../ui/Button";
import { Empty } from "../ui/states";
import { useShortcuts } from "../ui/shortcuts";
import { Canvas, type Selection } from "./Canvas";
import { connected, disconnected, withNewNode, withNodeOnEdge, withoutNode } from "./edits";
import { joinsOnlyNewRows, nodeIn } from "./graph";
import { useGraphHistory } from "./history";
import { Inspector } from "./Inspector";
import type { NodeKind } from "./nodeKind";
import { Palette } from "./Palette";
import { PreviewPane } from "./PreviewPane";
import { usePreviews } from "./previews";

const KEYS = [
  ["A", "Add a node after the selected node, or on the selected edge"],
  ["← ↑ → ↓", "Select a neighbour"],
  ["Enter", "Go to the node's form"],
  ["Esc", "Go back to the canvas"],
  ["Delete", "Delete the node or edge"],
  ["L", "Lay out and fit"],
  ["Ctrl Z", "Undo; with Shift, redo"],
  ["Ctrl S", "Save"],
];

const LOST_MATCHES =
  "With the bookmark on, new rows would meet only new rows, so the second run stops. " +
  'Tick "Read all rows on every run" in the source that is looked up.';

function KeyGuide(): ReactNode {
  return (
    <div className="form">
      <p className="muted">Select a node to edit it. Drag between two dots to connect nodes.</p>
      <dl className="keys">
        {KEYS.map(([keys = "", effect]) => (
          <div key={keys}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function VisualEditor({ draft, change }: { draft: Draft; change: ChangeDraft }): ReactNode {
  const history = useGraphHistory(draft, change);
  const { graph, edit, undo, redo } = history;
  const [selection, select] = useState<Selection>();
  const [isAdding, setAdding] = useState(false);
  const [sampleRows, setSampleRows] = useState(1000);
  const canvas = useRef<HTMLDivElement>(null);
  const inspector = useRef<HTMLElement>(null);
  // An edge shows the rows that pass along it.
  const node = nodeIn(graph, selection?.from ?? selection?.id);
  const previews = usePreviews(graph, node?.id, sampleRows);
  const mistakeOf = (id: string) =>
    previews.mistakeOf(id) ??
    (bookmarkOption(draft.job) !== "disable" && joinsOnlyNewRows(graph, id)
      ? LOST_MATCHES
      : undefined);

  const add = (kind: NodeKind) => {
    const [changed, id] = selection?.from
      ? withNodeOnEdge(graph, kind, selection.from, selection.id)
      : withNewNode(graph, kind, selection?.id);
    edit(() => changed);
    select({ id });
    setAdding(false);
  };
  const remove = () => {
    if (!selection) return;
    const { id, from } = selection;
    edit((now) => (from ? disconnected(now, from, id) : withoutNode(now, id)));
    const next = from ?? node?.inputs[0];
    select(next === undefined ? undefined : { id: next });
  };
  const isOnCanvas = () =>
    [document.body, canvas.current].includes(document.activeElement as never);
  useShortcuts({ a: () => setAdding(true), "mod+z": undo, "mod+shift+z": redo, "mod+y": redo });

  const addButton = (
    <Button icon={Plus} look="primary" title="Add a node (A)" onClick={() => setAdding(true)}>
      Add node
    </Button>
  );
  useShortcuts(
    {
      enter: () => inspector.current?.querySelector("input")?.focus(),
      delete: remove,
      backspace: remove,
    },
    isOnCanvas,
  );
  return (
    <div className="visual">
      <div className="canvas" ref={canvas} tabIndex={0} role="application" aria-label="Canvas">
        {Object.keys(graph).length === 0 && (
          <Empty title="Start with a source" icon={Workflow}>
            Then add transforms and a target. Each node shows its rows as you go.
          </Empty>
        )}
        <ReactFlowProvider>
          <Canvas
            {...{ graph, selection }}
            mistakeOf={mistakeOf}
            onSelect={(chosen) => {
              select(chosen);
              canvas.current?.focus();
            }}
            onConnect={(from, to) => edit((now) => connected(now, from, to))}
            tools={
              <>
                {addButton}
                <IconButton icon={Undo2} label="Undo" disabled={!undo} onClick={undo} />
                <IconButton icon={Redo2} label="Redo" disabled={!redo} onClick={redo} />
              </>
            }
          />
        </ReactFlowProvider>
      </div>
      <aside
        className="inspector"
        aria-label="Node"
        ref={inspector}
        onKeyDown={(event) => {
          if (event.key === "Escape" && !event.defaultPrevented) canvas.current?.focus();
        }}
      >
        {node && !selection?.from ? (
          <Inspector
            key={node.id}
            {...{ node, history, previews }}
            mistake={mistakeOf(node.id)}
            onDelete={remove}
            onNewId={(id) => select({ id })}
          />
        ) : (
          <KeyGuide />
        )}
      </aside>
      {node ? (
        <PreviewPane {...{ node, previews, sampleRows }} onSampleRows={setSampleRows} />
      ) : (
        <section className="preview">
          <Empty title="Select a node to see its rows" icon={Eye}>
            A preview writes nothing and moves no bookmark.
          </Empty>
        </section>
      )}
      {isAdding && <Palette onChoose={add} onClose={() => setAdding(false)} />}
    </div>
  );
}
