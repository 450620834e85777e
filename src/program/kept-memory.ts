import type { Context } from "../runtime/context.ts";
import type { DeviceEvent } from "../runtime/event.ts";
import type { DeviceArray } from "../runtime/memory.ts";
import type { Queue } from "../runtime/queue.ts";

/** Device memory that a program allocated. */
export interface ProgramAllocation {
  /** Its name in the checkers' reports, such as `allocation 2 (cudaMalloc)`. */
  readonly label: string;
  /** The pointer that the program got, and so passed to its kernels. */
  readonly address: bigint;
  readonly byteLength: number;
  /** What it held when it was freed, or when the program ended. Absent once 256 MiB have been kept. */
  readonly data?: Uint8Array;
}

const MAX_KEPT_BYTES = 2 ** 28;

/** Keeps copies rather than the arrays themselves, so that a kernel which uses freed memory still faults. */
export class KeptMemory {
  readonly #queue: Queue;
  readonly #kept = new Map<number, Promise<ProgramAllocation>>();
  #room = MAX_KEPT_BYTES;

  constructor(context: Context) {
    this.#queue = context.createQueue({ outOfOrder: true, label: "kept memory" });
  }

  keep(key: number, array: DeviceArray<Uint8Array>, after?: DeviceEvent): void {
    const { label, address, byteLength } = array;
    const fits = byteLength <= this.#room;
    if (fits) this.#room -= byteLength;
    // The read fails with an earlier launch, whose failure is reported elsewhere.
    const read = fits ? this.#queue.read(array, { waitFor: after ? [after] : [] }).catch(() => undefined) : undefined;
    this.#kept.set(
      key,
      Promise.resolve(read).then((data) => ({ label, address, byteLength, data })),
    );
  }

  /** In the order of their keys. */
  all(): Promise<ProgramAllocation[]> {
    return Promise.all([...this.#kept].sort(([one], [other]) => one - other).map(([, kept]) => kept));
  }

  dispose(): void {
    this.#queue.dispose();
  }
}
