import { type ArrayType, type TypedArray, UsageError } from "../index.ts";
import type { Copies } from "./coherence.ts";
import { getOrAdd } from "./get-or-add.ts";
import { History } from "./history.ts";
import { type Operator, type Reduction, resolveOperator } from "./reductions.ts";
import { product } from "./shape.ts";

/** Where there is no `Symbol.asyncDispose` yet, bundlers make `await using` look for the registered symbol. */
export const asyncDisposeKey: typeof Symbol.asyncDispose = Symbol.asyncDispose ?? Symbol.for("Symbol.asyncDispose");

export type AccessMode = "read" | "write" | "readWrite" | "reduce" | "accumulate";

export interface ReadOptions {
  /** On a grid, each device reads its own rows and this many on either side. Without it, see `read`. */
  readonly halo?: number;
}

export interface UpdateOptions extends ReadOptions {
  /** A WGSL body sees `atomic` elements. */
  readonly atomic?: boolean;
}

/** How a task uses a datum or a token. */
export class Access<T extends TypedArray | undefined = TypedArray | undefined> {
  readonly of: T extends TypedArray ? LogicalData<T> : Token;
  readonly mode: AccessMode;
  /** @internal */
  readonly halo: number | undefined;
  /** @internal */
  readonly atomic: boolean;
  /** @internal */
  readonly reduction: Reduction | undefined;

  /** @internal */
  constructor(of: Access<T>["of"], mode: AccessMode, halo?: number, atomic = false, reduction?: Reduction) {
    if (halo !== undefined && !(Number.isInteger(halo) && halo >= 0)) {
      throw new UsageError(`a halo is a whole number of rows, not ${halo}`);
    }
    this.of = of;
    this.mode = mode;
    this.halo = halo;
    this.atomic = atomic;
    this.reduction = reduction;
  }
}

export const reads = ({ mode }: Access): boolean => mode !== "write" && mode !== "reduce";
export const writes = ({ mode }: Access): boolean => mode !== "read";
export const reduces = ({ mode }: Access): boolean => mode === "reduce" || mode === "accumulate";

/** What data and tokens need of the task context that made them. */
export interface Owner {
  /** Whether it has not been released. */
  has(data: LogicalData): boolean;
  release(data: LogicalData): Promise<void>;
}

/** Orders tasks as a datum would, and holds nothing. */
export class Token {
  readonly label: string;
  /** @internal */
  readonly owner: Owner;
  /** @internal */
  readonly history = new History();

  /** @internal */
  constructor(owner: Owner, label: string) {
    this.owner = owner;
    this.label = label;
  }

  read(): Access<undefined> {
    return new Access<undefined>(this, "read");
  }

  write(): Access<undefined> {
    return new Access<undefined>(this, "write");
  }

  readWrite(): Access<undefined> {
    return new Access<undefined>(this, "readWrite");
  }
}

/** An array that is wherever the tasks need it. */
export class LogicalData<T extends TypedArray = TypedArray> implements AsyncDisposable {
  readonly label: string;
  readonly type: ArrayType<T>;
  readonly shape: readonly number[];
  readonly length: number;
  /** @internal */
  readonly owner: Owner;
  /** @internal */
  readonly copies: Copies;
  /** @internal */
  hasContents = false;
  readonly #namedReductions = new Map<string, Reduction>();

  /** @internal */
  constructor(owner: Owner, label: string, type: ArrayType<T>, shape: readonly number[], copies: Copies) {
    this.owner = owner;
    this.label = label;
    this.type = type;
    this.shape = Object.freeze(shape);
    this.length = product(shape);
    this.copies = copies;
  }

  /** The task only reads it. On a grid every device gets all of it, unless a `halo` is given. */
  read(options?: ReadOptions): Access<T> {
    return this.#access("read", options?.halo);
  }

  /** The task sets every element, so nothing is fetched. On a grid each device sets its own rows. */
  write(): Access<T> {
    return this.#access("write");
  }

  /** The task reads it and may change it. On a grid each device has its own rows, and changes no others. */
  readWrite(options?: UpdateOptions): Access<T> {
    return this.#access("readWrite", options?.halo, options?.atomic);
  }

  /** It receives the result of a `parallelFor`'s reduction. A CUDA kernel names the operator itself. */
  reduce(operator?: Operator): Access<T> {
    return this.#reducing("reduce", operator);
  }

  /** As `reduce`, but its present value takes part. */
  accumulate(operator?: Operator): Access<T> {
    return this.#reducing("accumulate", operator);
  }

  /** Writes its value back to the array that it wraps, if any, and frees its copies once the tasks so far have run. */
  release(): Promise<void> {
    return this.owner.release(this);
  }

  [asyncDisposeKey](): Promise<void> {
    return this.release();
  }

  #access(mode: AccessMode, halo?: number, atomic?: boolean, reduction?: Reduction): Access<T> {
    return new Access<T>(this as LogicalData<T> as Access<T>["of"], mode, halo, atomic, reduction);
  }

  #reducing(mode: AccessMode, operator: Operator | undefined): Access<T> {
    if (operator === undefined) return this.#access(mode);
    const resolve = (): Reduction => resolveOperator(operator, new this.type(this.length), this.label);
    const reduction = typeof operator === "string" ? getOrAdd(this.#namedReductions, operator, resolve) : resolve();
    return this.#access(mode, undefined, false, reduction);
  }
}
