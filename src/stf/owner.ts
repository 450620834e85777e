/** The lives of a task context's logical data. */
import { type ArrayType, type DeviceArray, type TypedArray, UsageError } from "../index.ts";
import { Copies } from "./coherence.ts";
import { LogicalData, type Owner } from "./data.ts";
import type { Repeats } from "./repeats.ts";
import type { Sequencer } from "./sequencer.ts";
import { extentsOf, product, type Shape } from "./shape.ts";
import type { Submitter } from "./submitter.ts";

const isDeviceArray = (source: unknown): source is DeviceArray =>
  typeof source === "object" && source !== null && "gpuBinding" in source;

function typeOf(source: TypedArray | DeviceArray | ArrayType): ArrayType {
  if (typeof source === "function") return source;
  if (isDeviceArray(source)) return source.type;
  // Node's Buffer is a Uint8Array that must not be made with `new`.
  return (source instanceof Uint8Array ? Uint8Array : source.constructor) as ArrayType;
}

export class DataOwner implements Owner {
  readonly #submitter: Submitter;
  readonly #sequencer: Sequencer;
  readonly #repeats: Repeats;
  /** Each live datum, and whether it wraps an array of the application's. */
  readonly #live = new Map<LogicalData, boolean>();
  #count = 0;
  /** Never rejects. */
  #finalized: Promise<void> | undefined;

  constructor(submitter: Submitter, sequencer: Sequencer, repeats: Repeats) {
    this.#submitter = submitter;
    this.#sequencer = sequencer;
    this.#repeats = repeats;
  }

  checkOpen(): void {
    if (this.#finalized) throw new UsageError("the task context was used after it was finalized");
  }

  create(
    source: TypedArray | DeviceArray | ArrayType,
    given: Shape | undefined,
    label = `data ${this.#count}`,
  ): LogicalData {
    this.checkOpen();
    if (!isDeviceArray(source) && !(source?.BYTES_PER_ELEMENT > 0)) {
      throw new UsageError("logical data is made from a typed array, a device array, or a type and a shape");
    }
    const array = typeof source === "function" ? undefined : source;
    const shape = extentsOf(given ?? array?.length ?? []);
    if (array && product(shape) !== array.length) {
      throw new UsageError(`${label} has ${array.length} elements, which is not the shape [${shape.join(", ")}]`);
    }
    const type = typeOf(source);
    const copies = new Copies(this.#submitter, label, type, product(shape), isDeviceArray(array) ? undefined : array);
    if (isDeviceArray(array)) copies.adopt(array);
    const data = new LogicalData(this, label, type, shape, copies);
    data.hasContents = array !== undefined;
    this.#live.set(data, array !== undefined);
    this.#count++;
    return data;
  }

  has(data: LogicalData): boolean {
    return this.#live.has(data);
  }

  async release(data: LogicalData): Promise<void> {
    if (!this.#live.has(data)) return this.#finalized;
    const writeBack = this.#live.get(data) ? this.#sequencer.writeBack(data) : undefined;
    this.#live.delete(data);
    this.#repeats.forget(data);
    const users = data.copies.free();
    this.#submitter.flush();
    await Promise.all(users.map((step) => step.ended()));
    this.#submitter.forgetGraphs();
    if (writeBack) await this.#sequencer.outcomeOf(writeBack);
  }

  finalize(): Promise<void> {
    if (this.#finalized) return this.#finalized;
    for (const [data, wraps] of this.#live) if (wraps) this.#sequencer.writeBack(data);
    for (const data of this.#live.keys()) data.copies.free();
    this.#live.clear();
    const outcome = this.#sequencer.fence().finally(() => {
      this.#repeats.forget();
      this.#submitter.dispose();
    });
    this.#finalized = outcome.catch(() => {});
    return outcome;
  }
}
