import { Trash2, X, type LucideIcon } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useAction } from "../api/hooks";
import { Button, IconButton } from "./Button";
import { Failure } from "./states";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input, select")?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={wide ? "wide" : ""} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

interface FormProps extends DialogProps {
  verb: string;
  look?: "primary" | "danger";
  /** The dialog closes if this succeeds, and shows its error if not. */
  act: () => Promise<unknown>;
}

export function FormDialog({ verb, look = "primary", act, ...props }: FormProps): ReactNode {
  const action = useAction(async () => {
    await act();
    props.onClose();
  });
  return (
    <Dialog {...props}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          action.mutate();
        }}
      >
        <div className="form">{props.children}</div>
        <Failure error={action.error} />
        <footer>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button type="submit" look={look} busy={action.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

export interface Closable {
  onClose: () => void;
}

/** A button that opens a dialog. */
export function Opener(props: {
  label: string;
  icon?: LucideIcon;
  look?: "primary" | "quiet" | "icon";
  children: (close: () => void) => ReactNode;
}): ReactNode {
  const { label, icon, look } = props;
  const [isOpen, setOpen] = useState(false);
  const onClick = () => setOpen(true);
  return (
    <>
      {look === "icon" ? (
        <IconButton {...{ label, icon, onClick }} />
      ) : (
        <Button {...{ icon, look, onClick }}>{label}</Button>
      )}
      {isOpen && props.children(() => setOpen(false))}
    </>
  );
}

/** Asks first; the children say what is lost and what stays. */
export function DeleteButton(props: {
  what: string;
  act: () => Promise<unknown>;
  children: ReactNode;
}): ReactNode {
  const title = `Delete ${props.what}`;
  return (
    <Opener label={title} icon={Trash2} look="icon">
      {(close) => (
        <FormDialog title={title} verb="Delete" look="danger" act={props.act} onClose={close}>
          <p>{props.children}</p>
        </FormDialog>
      )}
    </Opener>
  );
}
