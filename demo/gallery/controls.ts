import { type Signal, signal } from "@preact/signals";

export interface SliderControl {
  readonly kind: "slider";
  readonly label: string;
  readonly state: Signal<number>;
  readonly min: number;
  readonly max: number;
  readonly step?: number;
  readonly format: (value: number) => string;
}

export interface ChoiceControl<T extends string = string> {
  readonly kind: "choice";
  readonly label: string;
  readonly state: Signal<T>;
  readonly options: readonly T[];
}

export type Control = SliderControl | ChoiceControl;

type Scale = Pick<SliderControl, "min" | "max" | "step"> & Partial<Pick<SliderControl, "format">>;

export function slider(label: string, value: number, scale: Scale): SliderControl {
  const format = (shown: number): string => shown.toFixed(scale.step === 1 ? 0 : 2);
  return { kind: "slider", label, state: signal(value), format, ...scale };
}

export function choice<const T extends string>(label: string, options: readonly T[]): ChoiceControl<T> {
  return { kind: "choice", label, state: signal(options[0]), options };
}
