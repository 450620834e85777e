import { type ErrorName, fail } from "./errors.ts";

/** Never given out twice, whatever the kind, so that a stale or mistaken handle is an error. */
let nextHandle = 0x500_0000_0000n;

/** The objects of one kind that a program holds by opaque pointers. */
export class Handles<T> {
  readonly #objects = new Map<bigint, T>();

  constructor(private readonly error: ErrorName = "InvalidResourceHandle") {}

  add(object: T): bigint {
    nextHandle += 16n;
    this.#objects.set(nextHandle, object);
    return nextHandle;
  }

  get(handle: bigint): T {
    return this.#objects.get(handle) ?? fail(this.error);
  }

  take(handle: bigint): T {
    const object = this.get(handle);
    this.#objects.delete(handle);
    return object;
  }

  values(): IterableIterator<T> {
    return this.#objects.values();
  }
}
