import { Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Graph, NodeSettings } from "../api/types";
import { IconButton } from "../ui/Button";
import { CheckField, Group, SelectField, TextField } from "../ui/fields";
import { Failure } from "../ui/states";
import { canConnect, connected, disconnected, withWholeReading } from "./edits";
import { nodeIn, nodesOf, WHOLE, withNode, type GraphNode } from "./graph";
import type { GraphHistory } from "./history";
import { kindOf } from "./kinds";
import type { Input } from "./nodeKind";
import type { Previews } from "./previews";

interface Props {
  node: GraphNode;
  history: GraphHistory;
}

function InputsField({ node, history: { graph, edit } }: Props): ReactNode {
  const choices = nodesOf(graph)
    .filter(({ id }) => canConnect(graph, id, node.id))
    .map(({ id, name }) => [id, name] as const);
  const onChange = (id: string) => edit((now) => connected(now, id, node.id));
  const most = kindOf(node).mostInputs ?? 1;
  if (most === 1 && node.inputs.length <= 1)
    return <SelectField label="Input" value={node.inputs[0]} {...{ choices, onChange }} />;
  const unused = choices.filter(([id]) => !node.inputs.includes(id));
  return (
    <Group label="Inputs">
      {node.inputs.map((id, place) => (
        <div key={place} className="item chip">
          <span>{nodeIn(graph, id)?.name ?? id}</span>
          <IconButton
            icon={X}
            label="Remove input"
            onClick={() => edit((now) => disconnected(now, id, node.id))}
          />
        </div>
      ))}
      {node.inputs.length < most && unused.length > 0 && (
        <SelectField
          bare
          label="Add an input"
          choices={[["", "Add an input…"], ...unused]}
          value=""
          onChange={onChange}
        />
      )}
    </Group>
  );
}

/** The form of the selected node. */
export function Inspector(
  props: Props & {
    previews: Previews;
    mistake?: string;
    onDelete: () => void;
    onNewId: (id: string) => void;
  },
): ReactNode {
  const { node, history, previews } = props;
  const { Form, icon: Icon, label, group } = kindOf(node);
  const inputs = node.inputs.map((id): Input => {
    const frames = previews.of(id)?.data?.Frames ?? [];
    const name = nodeIn(history.graph, id)?.name ?? id;
    return { id, name, frames, fields: frames[0]?.Schema.fields };
  });
  const changing = (changes: NodeSettings, type?: string) => (graph: Graph) => {
    const now = nodeIn(graph, node.id);
    return now ? withNode(graph, now.id, type ?? now.type, { ...now.settings, ...changes }) : graph;
  };
  const set = (changes: NodeSettings, type?: string) =>
    history.edit(changing(changes, type), [node.id, ...Object.keys(changes)].join());
  return (
    <>
      <header className={`of-${group}`}>
        <span className="glyph">
          <Icon size={17} />
        </span>
        <h2>{label}</h2>
        <IconButton icon={Trash2} label="Delete node" onClick={props.onDelete} />
      </header>
      <div className="form">
        <TextField label="Name" value={node.settings.Name} onChange={(Name) => set({ Name })} />
        {group !== "source" && <InputsField {...{ node, history }} />}
        <Form
          type={node.type}
          settings={node.settings}
          {...{ inputs, set }}
          fill={(changes) => history.amend(changing(changes))}
        />
        {group === "source" && (
          <CheckField
            label="Read all rows on every run"
            hint="even with the bookmark on"
            value={node.id.endsWith(WHOLE)}
            onChange={(isWhole) => {
              const [changed, id] = withWholeReading(history.graph, node.id, isWhole);
              history.edit(() => changed);
              props.onNewId(id);
            }}
          />
        )}
      </div>
      <Failure error={props.mistake} />
    </>
  );
}
