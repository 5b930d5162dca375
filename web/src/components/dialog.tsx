import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { words } from "../i18n/words";
import { Button, Form, IconButton } from "./controls";
import { ErrorNote } from "./states";

interface DialogProps {
  title: string;
  onClose(): void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing it before it is removed gives the focus back to what opened it.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <h2 id={id}>{title}</h2>
      <div className="stack">{children}</div>
      <IconButton label={words.close} onClick={onClose}>
        <X />
      </IconButton>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  danger?: boolean;
  /** From `useAction` or `useTask`. */
  action: { isPending: boolean; error: Error | null };
  onSubmit(): void;
}

/** Asks for a confirmation, or for the fields in its children. */
export function FormDialog({ submit, danger, action, onSubmit, children, ...dialog }: FormDialogProps) {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        <ErrorNote error={action.error} />
        <div className="row end">
          <Button onClick={dialog.onClose}>{words.cancel}</Button>
          <Button type="submit" kind={danger ? "danger" : "primary"} busy={action.isPending}>
            {submit}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
