import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { DataType, Frame, NodeSettings } from "../api/types";

/** One of a node's inputs, with what its preview has shown. */
export interface Input {
  id: string;
  name: string;
  /** Undefined until the preview is there. */
  fields?: NonNullable<DataType["fields"]>;
  frames: Frame[];
}

export interface FormProps<Settings> {
  type: string;
  settings: Settings;
  inputs: Input[];
  /** Changes the members that are given, and with a `type` the node's type. */
  set: (changes: Partial<Settings>, type?: string) => void;
  /** The same for what the user did not ask for, which is no step of undo. */
  fill: (changes: Partial<Settings>) => void;
}

/** How the editor shows and changes nodes of some of Glue's types. */
export interface NodeKind<Settings = NodeSettings> {
  /** A new node has the first. */
  types: [string, ...string[]];
  label: string;
  about: string;
  icon: LucideIcon;
  group: "source" | "transform" | "target";
  /** 1 by default. */
  mostInputs?: number;
  givesCollection?: boolean;
  initial: Settings;
  Form: ComponentType<FormProps<Settings>>;
  /** A line for the canvas. */
  summary?: (settings: Settings) => string | undefined;
  /** Mends the settings that name inputs. `replaced` gives the new ID for each old one. */
  rewire?: (
    settings: Settings,
    inputs: string[],
    replaced: (id: string) => string,
  ) => Partial<Settings>;
}

/** The server checks the settings, so a form may take them to be of its type. */
export function kind<Settings>(definition: NodeKind<Settings>): NodeKind {
  return definition as unknown as NodeKind;
}

/** The props of a field that shows and changes one member. */
export function member<Settings, Name extends keyof Settings>(
  { settings, set }: Pick<FormProps<Settings>, "settings" | "set">,
  name: Name,
): { value: Settings[Name]; onChange: (value: Settings[Name]) => void } {
  return {
    value: settings[name],
    onChange: (value) => set({ [name]: value } as unknown as Partial<Settings>),
  };
}
