import { Funnel } from "lucide-react";
import type { ReactNode } from "react";
import { RowsField, SelectField, TextField, type Choices } from "../../ui/fields";
import { kind, type FormProps, type Input } from "../nodeKind";
import { ColumnField, columnsIn, keyOf, pathText, type Path } from "./columnFields";

interface Condition {
  Operation: string;
  Negated?: boolean;
  Values: { Type: string; Value: string[] }[];
}

interface Settings {
  LogicalOperator?: string;
  Filters?: Condition[];
}

/** A "!" stands for Negated. */
const TESTS = new Map([
  ["EQ", "="],
  ["!EQ", "≠"],
  ["LT", "<"],
  ["LTE", "≤"],
  ["GT", ">"],
  ["GTE", "≥"],
  ["REGEX", "matches"],
  ["!REGEX", "does not match"],
  ["ISNULL", "is null"],
  ["!ISNULL", "is not null"],
]);
const LOGIC: Choices = [
  ["AND", "all the conditions"],
  ["OR", "any condition"],
];

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The script reads a constant as JSON if it can, so a text that looks like JSON is quoted. */
function conditionOf(test: string, column: Path, text: string, input?: Input): Condition {
  const Operation = test.replace("!", "");
  const type = columnsIn(input?.fields, true).find(({ path }) => keyOf(path) === keyOf(column));
  const quotes =
    Operation !== "REGEX" && type?.type.dataType === "string" && parsed(text) !== undefined;
  const constant = { Type: "CONSTANT", Value: [quotes ? JSON.stringify(text) : text] };
  return {
    Operation,
    Negated: test.startsWith("!"),
    Values: [
      { Type: "COLUMNEXTRACTED", Value: column },
      ...(test.endsWith("ISNULL") ? [] : [constant]),
    ],
  };
}

function partsOf({ Operation, Negated, Values: [left, right] }: Condition): [string, Path, string] {
  const text = pathText(right?.Value);
  const quoted = Operation === "REGEX" ? undefined : parsed(text);
  return [
    (Negated ? "!" : "") + Operation,
    left?.Value ?? [],
    typeof quoted === "string" ? quoted : text,
  ];
}

function testText(test: string): string {
  return TESTS.get(test) ?? `not ${TESTS.get(test.slice(1))}`;
}

const BLANK = conditionOf("EQ", [], "");

function FilterForm({ settings, inputs: [input], set }: FormProps<Settings>): ReactNode {
  return (
    <>
      <SelectField
        label="Keep the rows that meet"
        choices={LOGIC}
        value={settings.LogicalOperator ?? "AND"}
        onChange={(LogicalOperator) => set({ LogicalOperator })}
      />
      <RowsField
        label="Conditions"
        noun="condition"
        hint="A column of text is compared as text. Change its type first to compare numbers."
        blank={BLANK}
        value={settings.Filters}
        onChange={(Filters) => set({ Filters })}
      >
        {(condition, change) => {
          const [test, column, text] = partsOf(condition);
          return (
            <>
              <ColumnField
                bare
                label="Column"
                input={input}
                value={column}
                onChange={(chosen) => change(conditionOf(test, chosen, text, input))}
              />
              <SelectField
                bare
                label="Test"
                choices={[...TESTS]}
                unknown={testText}
                value={test}
                onChange={(chosen) => change(conditionOf(chosen, column, text, input))}
              />
              {condition.Operation !== "ISNULL" && (
                <TextField
                  bare
                  label="Value"
                  placeholder="Value"
                  value={text}
                  onChange={(typed) => change(conditionOf(test, column, typed, input))}
                />
              )}
            </>
          );
        }}
      </RowsField>
    </>
  );
}

export const FILTER = kind<Settings>({
  types: ["Filter"],
  label: "Filter",
  about: "Keep the rows that meet conditions",
  icon: Funnel,
  group: "transform",
  initial: { LogicalOperator: "AND", Filters: [BLANK] },
  Form: FilterForm,
  summary: ({ Filters, LogicalOperator = "AND" }) =>
    Filters?.map(partsOf)
      .map(([test, column, text]) => `${pathText(column)} ${testText(test)} ${text}`)
      .join(` ${LogicalOperator.toLowerCase()} `),
});
