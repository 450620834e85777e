/** Reads and writes the encodings of WebAssembly's binary format. */
import { UsageError } from "../../runtime/errors.ts";

export const Section = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
} as const;

export const PREAMBLE = /* @__PURE__ */ Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

export const notAProgram = (why: string): UsageError =>
  new UsageError(`this is not a built program: ${why}; build one with \`warploom build\``);

export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    if (this.done) throw notAProgram("it ends too soon");
    return this.bytes[this.at++];
  }

  /** An unsigned LEB128 number, exact below 2^53. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  take(length: number): Uint8Array {
    if (this.at + length > this.bytes.length) throw notAProgram("it ends too soon");
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Bytes that follow their count. */
  sized(): Uint8Array {
    return this.take(this.number());
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }

  rest(): Uint8Array {
    return this.take(this.bytes.length - this.at);
  }

  /** Items that follow their count. */
  list<T>(item: (reader: Reader) => T): T[] {
    const items: T[] = [];
    for (let count = this.number(); count > 0; count--) items.push(item(this));
    return items;
  }
}

export class Writer {
  #buffer = new Uint8Array(256);
  #length = 0;

  get result(): Uint8Array<ArrayBuffer> {
    return this.#buffer.subarray(0, this.#length);
  }

  byte(value: number): this {
    this.#reserve(1);
    this.#buffer[this.#length++] = value;
    return this;
  }

  bytes(values: ArrayLike<number>): this {
    this.#reserve(values.length);
    this.#buffer.set(values, this.#length);
    this.#length += values.length;
    return this;
  }

  number(value: number): this {
    return value < 0x80 ? this.byte(value) : this.byte(0x80 | (value % 128)).number(Math.floor(value / 128));
  }

  signed(value: number): this {
    if (value >= -64 && value < 64) return this.byte(value & 0x7f);
    return this.byte(0x80 | (value & 0x7f)).signed(Math.floor(value / 128));
  }

  sized(values: ArrayLike<number>): this {
    return this.number(values.length).bytes(values);
  }

  name(text: string): this {
    return this.sized(new TextEncoder().encode(text));
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#buffer.length) return;
    const larger = new Uint8Array(2 * this.#buffer.length + more);
    larger.set(this.result);
    this.#buffer = larger;
  }
}

export function sectionsOf(wasm: Uint8Array): { readonly id: number; readonly body: Uint8Array }[] {
  if (PREAMBLE.some((byte, index) => wasm[index] !== byte)) throw notAProgram("it is not WebAssembly");
  const reader = new Reader(wasm.subarray(PREAMBLE.length));
  const sections = [];
  while (!reader.done) sections.push({ id: reader.byte(), body: reader.sized() });
  return sections;
}

export function customSection(wasm: Uint8Array, name: string): Uint8Array | undefined {
  const readers = sectionsOf(wasm).flatMap(({ id, body }) => (id === Section.custom ? [new Reader(body)] : []));
  return readers.find((reader) => reader.name() === name)?.rest();
}
