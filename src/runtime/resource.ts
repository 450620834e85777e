import { UsageError } from "./errors.ts";

/** Where there is no `Symbol.dispose` yet, as in Safari, bundlers make `using` look for the registered symbol. */
export const disposeKey: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");

/** A count of the application's references to something. */
export class References {
  count = 1;

  constructor(
    readonly label: string,
    readonly destroy: () => void,
  ) {}

  check(): void {
    if (this.count === 0) throw new UsageError(`${this.label} was used after it was disposed`);
  }
}

/**
 * Something that is counted. Its creator holds one reference, which `dispose` or the end of a `using` block gives
 * back; each `retain` needs a `release`. A view shares the count of what it looks at and holds no reference itself.
 * Pending commands keep what they need alive, so disposing never has to wait.
 */
export abstract class Resource implements Disposable {
  /** @internal */
  readonly references: References;
  #holdsReference: boolean;

  /** @internal */
  constructor(references: References, isBorrowed = false) {
    this.references = references;
    this.#holdsReference = !isBorrowed;
  }

  /** What messages and traces call it. */
  get label(): string {
    return this.references.label;
  }

  get disposed(): boolean {
    return this.references.count === 0;
  }

  /** The references that the application holds. Those of pending commands are not counted. */
  get referenceCount(): number {
    return this.references.count;
  }

  retain(): this {
    this.references.check();
    this.references.count++;
    return this;
  }

  release(): void {
    this.references.check();
    if (--this.references.count === 0) this.references.destroy();
  }

  /** Gives back the creator's reference. Calling it again does nothing. */
  dispose(): void {
    const held = this.#holdsReference;
    this.#holdsReference = false;
    if (held && !this.disposed) this.release();
  }

  [disposeKey](): void {
    this.dispose();
  }
}
