import { CompileError } from "../ptx/diagnostics.ts";
import type { FaultKind, FaultSite, GeneralForm, GeneralFormName, Place } from "./plan.ts";

/** What the compiler has to tell a kernel's author. Passes add to it, and none reads it. */
export class Report {
  readonly faultSites: FaultSite[] = [];
  readonly #siteNumbers = new Map<string, number>();
  readonly #generalForms = new Map<string, GeneralForm>();
  readonly #file: string;
  /** Stands for a place that is not known. */
  readonly #kernel: Place;

  constructor(file: string, { span }: Place) {
    this.#file = file;
    this.#kernel = { span };
  }

  get generalForms(): GeneralForm[] {
    return [...this.#generalForms.values()].sort((a, b) => a.span.start - b.span.start);
  }

  note(form: GeneralFormName, place: Place | undefined, reason: string): void {
    const { span, source } = place ?? this.#kernel;
    const key = `${form} ${span.start}`;
    if (!this.#generalForms.has(key)) this.#generalForms.set(key, { form, reason, span, source });
  }

  /** The number by which the shader reports this fault. */
  faultSite(kind: FaultKind, place: Place | undefined, message: string): number {
    const { span, source } = place ?? this.#kernel;
    const key = `${span.start} ${message}`;
    const number = this.#siteNumbers.get(key) ?? this.faultSites.push({ kind, message, span, source }) - 1;
    this.#siteNumbers.set(key, number);
    return number;
  }

  error(code: string, place: Place | undefined, message: string, remedy: string): CompileError {
    return new CompileError([{ code, message, file: this.#file, span: (place ?? this.#kernel).span, notes: [remedy] }]);
  }

  loopsTooDeep(place: Place | undefined): CompileError {
    return this.error(
      "loops-too-deep",
      place,
      "loops nest deeper than WGSL allows",
      "move inner loops to another kernel",
    );
  }
}
