import { useState, type ReactNode } from "react";
import type { NodeSettings } from "../../api/types";
import { CodeEditor, JSON_TEXT } from "../../ui/CodeEditor";
import { Group } from "../../ui/fields";
import { Failure } from "../../ui/states";
import type { FormProps } from "../nodeKind";

/** For a node of a type that has no form. */
export function SettingsAsJson({ settings, set }: FormProps<NodeSettings>): ReactNode {
  const [error, setError] = useState<Error>();
  const kept = { Name: settings.Name, Inputs: settings.Inputs };
  const apply = (text: string) => {
    try {
      const cleared = Object.fromEntries(Object.keys(settings).map((name) => [name, undefined]));
      set({ ...cleared, ...(JSON.parse(text) as object), ...kept });
      setError(undefined);
    } catch (failure) {
      setError(failure as Error);
    }
  };
  return (
    <Group label="Settings" hint="In Glue's JSON. They apply when you leave the editor.">
      <CodeEditor
        label="Settings"
        language={JSON_TEXT}
        value={JSON.stringify({ ...settings, Name: undefined, Inputs: undefined }, null, 2)}
        onSubmit={apply}
        onLeave={apply}
      />
      <Failure error={error} />
    </Group>
  );
}
