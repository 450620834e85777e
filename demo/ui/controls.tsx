import "../styles/controls.css";
import type { LucideIcon } from "lucide-preact";
import type { VNode } from "preact";

interface ButtonProps {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly iconOnly?: boolean;
  readonly primary?: boolean;
  readonly disabled?: boolean;
  readonly hint?: string;
  readonly onClick: () => void;
}

export function Button({ label, icon: Icon, iconOnly, primary, hint, ...rest }: ButtonProps): VNode {
  const look = primary ? "button primary" : iconOnly ? "button bare" : "button";
  return (
    <button type="button" class={look} aria-label={label} title={hint ?? (iconOnly ? label : undefined)} {...rest}>
      {Icon && <Icon size={15} aria-hidden />}
      {!iconOnly && <span>{label}</span>}
    </button>
  );
}

interface FileButtonProps {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly accept?: string;
  readonly iconOnly?: boolean;
  readonly onFiles: (files: File[]) => void;
}

export function FileButton({ label, icon: Icon, accept, iconOnly, onFiles }: FileButtonProps): VNode {
  return (
    <label class={iconOnly ? "button bare" : "button"} title={iconOnly ? label : undefined}>
      <Icon size={15} aria-hidden />
      {!iconOnly && label}
      <input
        aria-label={label}
        class="unseen"
        type="file"
        multiple
        accept={accept}
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

interface ChoiceProps<T extends string> {
  readonly label: string;
  readonly options: readonly T[];
  readonly value: T;
  readonly onChange: (value: T, index: number) => void;
}

/** A value that is not among the options is shown all the same, and cannot be chosen again. */
export function Select<T extends string>({ label, options, value, onChange }: ChoiceProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget: { selectedIndex } }) => onChange(options[selectedIndex], selectedIndex)}
    >
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
      {!options.includes(value) && <option disabled>{value}</option>}
    </select>
  );
}

export function Segmented<T extends string>({ label, options, value, onChange }: ChoiceProps<T>): VNode {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map((option, index) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option, index)}>
          {option}
        </button>
      ))}
    </fieldset>
  );
}

interface TabsProps<T extends string> extends ChoiceProps<T> {
  readonly counts?: Partial<Record<T, number>>;
}

export function Tabs<T extends string>({ label, options, value, onChange, counts }: TabsProps<T>): VNode {
  const move = (list: HTMLElement, key: string): void => {
    const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? options.length - 1 : 0;
    if (step === 0) return;
    const index = (options.indexOf(value) + step) % options.length;
    onChange(options[index], index);
    (list.children[index] as HTMLElement).focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={(event) => move(event.currentTarget, event.key)}>
      {options.map((option, index) => (
        <button
          key={option}
          type="button"
          role="tab"
          aria-selected={option === value}
          tabIndex={option === value || (index === 0 && !options.includes(value)) ? 0 : -1}
          onClick={() => onChange(option, index)}
        >
          {option}
          {counts?.[option] ? <span class="count">{counts[option]}</span> : null}
        </button>
      ))}
    </div>
  );
}

interface SliderProps {
  readonly label: string;
  readonly min: number;
  readonly max: number;
  readonly step?: number;
  readonly value: number;
  readonly text?: string;
  readonly onChange: (value: number) => void;
}

export function Slider({ label, text, onChange, step, ...range }: SliderProps): VNode {
  return (
    <label class="field slider">
      <span>
        {label} <b aria-hidden>{text}</b>
      </span>
      <input
        type="range"
        step={step ?? "any"}
        aria-label={label}
        aria-valuetext={text}
        {...range}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
    </label>
  );
}
