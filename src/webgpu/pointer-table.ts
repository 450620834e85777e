import { FIRST_ALLOCATION_ID } from "../ptx/addresses.ts";
import { Usage } from "./flags.ts";

const ENTRY_WORDS = 4;

/** The `table` binding, which leads from an allocation's id to its place. It is uploaded only when a shader needs it. */
export class PointerTable {
  #words = new Uint32Array(256 * ENTRY_WORDS);
  #buffer: GPUBuffer | undefined;
  #dirtyFrom = Infinity;
  #dirtyTo = 0;

  constructor(private readonly device: GPUDevice) {}

  set(id: number, bufferNumber: number, offset: number, bytes: number): void {
    const at = (id - FIRST_ALLOCATION_ID) * ENTRY_WORDS;
    if (at >= this.#words.length) {
      const grown = new Uint32Array(2 * at);
      grown.set(this.#words);
      this.#words = grown;
    }
    this.#words.set([bufferNumber, offset, bytes], at);
    this.#dirtyFrom = Math.min(this.#dirtyFrom, at);
    this.#dirtyTo = Math.max(this.#dirtyTo, at + ENTRY_WORDS);
  }

  /** The upload overtakes encoded commands. That is safe: entries come before their first use and go after the last. */
  upToDate(): GPUBuffer {
    if (this.#buffer?.size !== this.#words.byteLength) {
      // An application's encoder may still name the outgrown buffer, so that is left to the garbage collector.
      const usage = Usage.storage | Usage.copyTarget;
      this.#buffer = this.device.createBuffer({ label: "pointer table", size: this.#words.byteLength, usage });
      [this.#dirtyFrom, this.#dirtyTo] = [0, this.#words.length];
    }
    const from = this.#dirtyFrom;
    if (from < this.#dirtyTo)
      this.device.queue.writeBuffer(this.#buffer, 4 * from, this.#words, from, this.#dirtyTo - from);
    this.#dirtyFrom = Infinity;
    this.#dirtyTo = 0;
    return this.#buffer;
  }

  dispose(): void {
    this.#buffer?.destroy();
  }
}
