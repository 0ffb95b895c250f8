import { Plus, X } from "lucide-react";
import { useId, type ComponentProps, type ReactNode } from "react";
import { Button, IconButton } from "./Button";

interface Control<Value> {
  label: string;
  value: Value | undefined;
  onChange: (value: Value) => void;
  hint?: ReactNode;
  /** Whether it stands in a row, where only screen readers get its label. */
  bare?: boolean;
}

function Labelled(props: {
  label: string;
  hint?: ReactNode;
  bare?: boolean;
  children: (id: string) => ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={props.bare ? "unseen" : ""}>
        {props.label}
      </label>
      {props.children(id)}
      {props.hint && <p className="hint">{props.hint}</p>}
    </div>
  );
}

/** Values, or values with what is shown for each. */
export type Choices = readonly (string | readonly [string, string])[];

function pairsOf(choices: Choices): (readonly [string, string])[] {
  return choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
}

type InputProps = Omit<ComponentProps<"input">, "value" | "onChange">;

export function TextField(props: Control<string> & InputProps & { suggest?: Choices }): ReactNode {
  const { label, hint, bare, value = "", onChange, suggest, ...rest } = props;
  return (
    <Labelled {...{ label, hint, bare }}>
      {(id) => (
        <>
          <input
            id={id}
            list={suggest && `${id}-list`}
            spellCheck={false}
            autoComplete="off"
            value={value}
            onChange={(event) => onChange(event.target.value)}
            {...rest}
          />
          {suggest && (
            <datalist id={`${id}-list`}>
              {pairsOf(suggest).map(([suggestion, text]) => (
                <option key={suggestion} value={suggestion} label={text} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Labelled>
  );
}

export function NumberField(props: Control<number | undefined> & InputProps): ReactNode {
  return (
    <TextField
      {...props}
      type="number"
      value={String(props.value ?? "")}
      onChange={(text) => props.onChange(text === "" ? undefined : Number(text))}
    />
  );
}

/** A value that is not among the choices stays, shown as `unknown` gives it. */
export function SelectField(
  props: Control<string> & {
    choices: Choices;
    required?: boolean;
    unknown?: (value: string) => string;
  },
): ReactNode {
  const { value = "", onChange, required, unknown = String } = props;
  const pairs = pairsOf(props.choices);
  return (
    <Labelled {...props}>
      {(id) => (
        <select {...{ id, value, required }} onChange={(event) => onChange(event.target.value)}>
          {!pairs.some(([known]) => known === value) && (
            <option value={value} disabled>
              {value === "" ? "Choose…" : unknown(value)}
            </option>
          )}
          {pairs.map(([known, text]) => (
            <option key={known} value={known}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function CheckField(props: Control<boolean> & { disabled?: boolean }): ReactNode {
  return (
    <div className="check">
      <label>
        <input
          type="checkbox"
          checked={props.value ?? false}
          disabled={props.disabled}
          onChange={(event) => props.onChange(event.target.checked)}
        />
        <span className={props.bare ? "unseen" : ""}>{props.label}</span>
      </label>
      {props.hint && <small>{props.hint}</small>}
    </div>
  );
}

export function Group(props: { label: string; hint?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <fieldset>
      <legend>{props.label}</legend>
      {props.children}
      {props.hint && <p className="hint">{props.hint}</p>}
    </fieldset>
  );
}

/** A list whose items can be added, changed and removed. */
export function RowsField<Item>(
  props: Control<Item[]> & {
    noun: string;
    blank: Item;
    children: (item: Item, change: (item: Item) => void) => ReactNode;
  },
): ReactNode {
  const { value: items = [], onChange, noun } = props;
  return (
    <Group label={props.label} hint={props.hint}>
      {items.map((item, place) => (
        <div key={place} className="item">
          <div className="row">
            {props.children(item, (changed) => onChange(items.with(place, changed)))}
          </div>
          <IconButton
            icon={X}
            label={`Remove ${noun}`}
            onClick={() => onChange(items.toSpliced(place, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} look="quiet" onClick={() => onChange([...items, props.blank])}>
        Add {noun}
      </Button>
    </Group>
  );
}
