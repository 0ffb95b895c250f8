// The nodes that hold SQL, rules or Python, and the one that takes a frame from their results.

import { Code, ShieldCheck, Split, SquareTerminal } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Button } from "../../ui/Button";
import { CodeEditor, PYTHON } from "../../ui/CodeEditor";
import { Group, SelectField, TextField } from "../../ui/fields";
import { typeText } from "../../ui/FrameGrid";
import { sqlLanguage, type Completable } from "../../ui/sql";
import { unusedName } from "../graph";
import { kind, member, type FormProps } from "../nodeKind";

interface Query {
  SqlQuery?: string;
  SqlAliases?: { From: string; Alias: string }[];
}

function SqlForm({ settings, inputs, set }: FormProps<Query>): ReactNode {
  const aliases = settings.SqlAliases ?? [];
  const inputOf = (From: string) => inputs.find(({ id }) => id === From);
  const names = JSON.stringify(
    aliases.map(({ From, Alias }) => [
      Alias,
      inputOf(From)?.fields?.map(({ name, container }) => ({ name, type: typeText(container) })) ??
        [],
    ]),
  );
  const language = useMemo(() => {
    const tables = JSON.parse(names) as Completable[];
    return sqlLanguage("spark", { tables, inUse: tables });
  }, [names]);
  return (
    <>
      {aliases.map(({ From, Alias }, place) => (
        <TextField
          key={From}
          label={`Table name for ${inputOf(From)?.name ?? From}`}
          value={Alias}
          onChange={(typed) => set({ SqlAliases: aliases.with(place, { From, Alias: typed }) })}
        />
      ))}
      <Group label="Spark SQL">
        <CodeEditor
          label="Spark SQL"
          wraps
          language={language}
          value={settings.SqlQuery ?? ""}
          onChange={(SqlQuery) => set({ SqlQuery })}
        />
      </Group>
    </>
  );
}

interface Quality {
  Ruleset?: string;
  Output?: string;
  StopJobOnFailureOptions?: { StopJobOnFailureTiming?: string };
  AdditionalDataSources?: Record<string, string>;
}

function QualityForm({ type, settings, inputs, set }: FormProps<Quality>): ReactNode {
  const suggest = () => {
    const rules = (inputs[0]?.fields ?? []).map(({ name }) => `IsComplete ${JSON.stringify(name)}`);
    set({ Ruleset: `Rules = [\n  ${["RowCount > 0", ...rules].join(",\n  ")}\n]` });
  };
  return (
    <>
      <Group label="Rules in DQDL">
        <CodeEditor
          label="Rules"
          wraps
          value={settings.Ruleset ?? ""}
          onChange={(Ruleset) => set({ Ruleset })}
        />
        <Button look="quiet" disabled={!inputs[0]?.fields} onClick={suggest}>
          Start over with a rule for each column
        </Button>
      </Group>
      <SelectField
        label="When a rule fails"
        choices={[
          ["", "Go on"],
          ["Immediate", "Fail before writing"],
          ["AfterDataLoad", "Write, then fail"],
        ]}
        value={settings.StopJobOnFailureOptions?.StopJobOnFailureTiming}
        onChange={(timing) =>
          set({ StopJobOnFailureOptions: timing ? { StopJobOnFailureTiming: timing } : undefined })
        }
      />
      {type === "EvaluateDataQuality" && (
        <SelectField
          label="Pass on"
          choices={[
            ["PrimaryInput", "The input's rows"],
            ["EvaluationResults", "The outcome of each rule"],
          ]}
          value={settings.Output ?? "PrimaryInput"}
          onChange={(Output) => set({ Output })}
        />
      )}
    </>
  );
}

interface Python {
  ClassName?: string;
  Code?: string;
}

const FIRST_CODE = `frame = dfc.select(list(dfc.keys())[0])
return DynamicFrameCollection({"result": frame}, glueContext)
`;

/** A preview runs the code, which must not happen while a line is half typed. */
function PythonForm(props: FormProps<Python>): ReactNode {
  const apply = (text: string) => props.set({ Code: text });
  return (
    <>
      <TextField label="Name of the function" {...member(props, "ClassName")} />
      <Group
        label="Its body, given glueContext and the collection dfc"
        hint="It runs in the preview when you leave the editor, or press Ctrl+Enter."
      >
        <CodeEditor
          label="Python"
          wraps
          language={PYTHON}
          value={props.settings.Code ?? ""}
          onSubmit={apply}
          onLeave={apply}
        />
      </Group>
    </>
  );
}

function ChoiceForm({ settings, inputs, set }: FormProps<{ Index?: number }>): ReactNode {
  return (
    <SelectField
      label="Frame"
      choices={inputs[0]?.frames.map(({ Name }, place) => [String(place), Name]) ?? []}
      unknown={(index) => `Number ${Number(index) + 1}`}
      value={String(settings.Index ?? 0)}
      onChange={(index) => set({ Index: Number(index) })}
    />
  );
}

export const CODE_KINDS = [
  kind<Query>({
    types: ["SparkSQL"],
    label: "SQL query",
    about: "Run Spark SQL on the inputs",
    icon: SquareTerminal,
    group: "transform",
    mostInputs: Infinity,
    initial: { SqlQuery: "SELECT * FROM source", SqlAliases: [] },
    Form: SqlForm,
    summary: ({ SqlQuery }) => SqlQuery,
    rewire: ({ SqlAliases = [] }, inputs, replaced) => {
      const aliases = SqlAliases.map((alias) => ({ ...alias, From: replaced(alias.From) })).filter(
        ({ From }) => inputs.includes(From),
      );
      for (const From of inputs.filter((id) => !aliases.some((alias) => alias.From === id))) {
        const taken = aliases.map(({ Alias }) => Alias);
        aliases.push({ From, Alias: unusedName("source", taken, "") });
      }
      return { SqlAliases: aliases };
    },
  }),
  kind<Quality>({
    types: ["EvaluateDataQuality", "EvaluateDataQualityMultiFrame"],
    label: "Data quality",
    about: "Check the rows against rules",
    icon: ShieldCheck,
    group: "transform",
    initial: {
      Ruleset: "Rules = [\n  ColumnCount > 0\n]",
      StopJobOnFailureOptions: { StopJobOnFailureTiming: "Immediate" },
    },
    Form: QualityForm,
    summary: ({ Ruleset }) => Ruleset?.replace(/^\s*Rules\s*=\s*\[|\]\s*$/g, ""),
  }),
  kind<Python>({
    types: ["CustomCode"],
    label: "Custom code",
    about: "Transform frames in Python",
    icon: Code,
    group: "transform",
    mostInputs: Infinity,
    givesCollection: true,
    initial: { ClassName: "MyTransform", Code: FIRST_CODE },
    Form: PythonForm,
    summary: ({ ClassName }) => ClassName,
  }),
  kind<{ Index?: number }>({
    types: ["SelectFromCollection"],
    label: "Select a frame",
    about: "Take one of several results",
    icon: Split,
    group: "transform",
    initial: { Index: 0 },
    Form: ChoiceForm,
    summary: ({ Index = 0 }) => `Number ${Index + 1}`,
  }),
];
