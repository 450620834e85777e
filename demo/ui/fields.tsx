import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface FieldProps<T> {
  readonly label: string;
  readonly value: T;
  readonly placeholder?: string;
  readonly onChange: (value: T) => void;
}

export function TextField({ label, value, placeholder, onChange }: FieldProps<string>): VNode {
  const input = useRef<HTMLInputElement>(null);
  // Not a controlled input, so that a redraw never takes back what is being typed.
  useLayoutEffect(() => {
    (input.current as HTMLInputElement).value = value;
  }, [value]);
  return (
    <input
      ref={input}
      type="text"
      aria-label={label}
      title={label}
      placeholder={placeholder}
      spellcheck={false}
      autocapitalize="off"
      onChange={() => {
        // A field that is removed while it has the focus reports a change too, and another project is open by then.
        if (input.current) onChange(input.current.value.trim());
      }}
    />
  );
}

/** What a double would not hold exactly, or is no number at all, stays text for the launch file's reader to judge. */
function parseScalar(text: string): number | string {
  const isDecimal = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isDecimal && !/^-?\d{16,}$/.test(text) ? Number(text) : text;
}

/** Numbers apart by commas. */
export function NumbersField({ label, value, onChange }: FieldProps<readonly (number | string | null)[]>): VNode {
  const parse = (text: string): void =>
    onChange(
      text
        .split(/[\s,×]+/)
        .filter(Boolean)
        .map(parseScalar),
    );
  return <TextField label={label} value={value.join(", ")} onChange={parse} />;
}

export function NumberField({ label, value, onChange }: FieldProps<number | string | undefined>): VNode {
  const parse = (text: string): void => onChange(text === "" ? undefined : parseScalar(text));
  return <TextField label={label} value={String(value ?? "")} onChange={parse} />;
}

interface LineFormProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly placeholder: string;
  readonly takesFocus?: boolean;
  readonly onSubmit: (line: string) => void;
  readonly children?: ComponentChildren;
}

/** A line to type at the foot of a panel. Enter hands it over and clears it. */
export function LineForm({ icon: Icon, label, placeholder, takesFocus, onSubmit, children }: LineFormProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) input.current?.focus();
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    const field = input.current as HTMLInputElement;
    onSubmit(field.value);
    field.value = "";
  };
  return (
    <form class="line-form" onSubmit={submit}>
      <Icon size={14} aria-hidden />
      <input
        ref={input}
        type="text"
        aria-label={label}
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
      />
      {children}
    </form>
  );
}
