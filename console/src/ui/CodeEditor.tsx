import { indentWithTab } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { python } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Prec, type Extension } from "@codemirror/state";
import { keymap, placeholder as placeholderText } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";

export const PYTHON: Extension = [python(), indentUnit.of("    ")];
export const JSON_TEXT: Extension = json();

const changeable = new Compartment();
const fromOutside = Annotation.define<boolean>();

interface Props {
  label: string;
  value: string;
  /** With neither this nor onSubmit, the text can only be read. */
  onChange?: (text: string) => void;
  /** For Ctrl+Enter. */
  onSubmit?: (text: string, selected: string) => void;
  onLeave?: (text: string) => void;
  language?: Extension;
  placeholder?: string;
  wraps?: boolean;
}

export function CodeEditor(props: Props): ReactNode {
  const { value, language } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const current = useEffectEvent(() => props);

  useEffect(() => {
    const { label, value, onChange, onSubmit, placeholder, wraps } = current();
    const submit = ({ state }: EditorView): boolean => {
      const { from, to } = state.selection.main;
      current().onSubmit?.(state.doc.toString(), state.sliceDoc(from, to));
      return true;
    };
    const editor = new EditorView({
      parent: parent.current!,
      doc: value,
      extensions: [
        basicSetup,
        Prec.high(keymap.of(onSubmit ? [{ key: "Mod-Enter", run: submit }] : [])),
        keymap.of([indentWithTab]),
        syntaxHighlighting(classHighlighter),
        changeable.of([]),
        placeholderText(placeholder ?? ""),
        wraps ? EditorView.lineWrapping : [],
        EditorState.readOnly.of(!onChange && !onSubmit),
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.domEventObservers({
          blur: (_event, { state }) => current().onLeave?.(state.doc.toString()),
        }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (docChanged && !transactions.some((step) => step.annotation(fromOutside)))
            current().onChange?.(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    view.current?.dispatch({ effects: changeable.reconfigure(language ?? []) });
  }, [language]);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === value) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: value },
      annotations: fromOutside.of(true),
    });
  }, [value]);

  return <div className="code-editor" ref={parent} />;
}
