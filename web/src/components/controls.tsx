import { Check, Copy } from "lucide-react";
import { cloneElement, type ComponentProps, type ReactElement, type ReactNode, useId, useRef, useState } from "react";
import { texts } from "../i18n";

const t = texts({ copy: ["Copy", "Kopieren"], copied: ["Copied", "Kopiert"] });

interface ButtonProps extends ComponentProps<"button"> {
  kind?: "primary" | "plain" | "quiet" | "danger";
  /** Ignores clicks but, unlike `disabled`, keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button({ kind = "plain", busy, className = "", onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${kind} ${className}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    />
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }) {
  return <Button kind="quiet" className="icon" aria-label={label} title={label} {...rest} />;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** One `input`, `select` or `textarea`. */
  children: ReactElement<ComponentProps<"input">>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

interface SelectProps<Value> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  value: Value;
  /** Labels by value, or pairs where the order of numeric values matters. */
  options: Record<string, string> | [value: string, label: string][];
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ options, onChange, ...rest }: SelectProps<Value>) {
  return (
    <select onChange={(event) => onChange(event.target.value as Value)} {...rest}>
      {(Array.isArray(options) ? options : Object.entries(options)).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({
  label,
  checked,
  onChange,
}: {
  label: ReactNode;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      <span>{label}</span>
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: Record<string, string>;
  onChange(value: NoInfer<Value>): void;
}

/** A few choices side by side. */
export function Segments<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <div className="segments" role="group" aria-label={label}>
      {Object.entries(options).map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option as Value)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Form({
  onSubmit,
  className = "stack",
  children,
}: {
  onSubmit(): void;
  className?: string;
  children: ReactNode;
}) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** A value to take elsewhere. Where a frame may not use the clipboard, the button still selects it. */
export function CopyField({ label, value }: { label: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  const copy = (): void => {
    input.current?.select();
    navigator.clipboard?.writeText(value).then(
      () => setCopied(true),
      () => null,
    );
  };
  return (
    <div className="inline-form">
      <Field label={label}>
        <input ref={input} className="code" readOnly value={value} />
      </Field>
      <Button onClick={copy}>
        {copied ? <Check /> : <Copy />} {copied ? t.copied : t.copy}
      </Button>
    </div>
  );
}
