import type { Region } from "../machine/memory.ts";

const PAGE_BYTES = 1024;

/** Some words of record for each cell of memory. A page's cells are words until a narrower access makes them bytes. */
export class Shadow {
  readonly #cellWords: number;
  readonly #pages = new WeakMap<Region, Uint32Array[]>();

  constructor(cellWords: number) {
    this.#cellWords = cellWords;
  }

  clear(region: Region): void {
    this.#pages.delete(region);
  }

  /** Visits the cells of an access, giving where each starts in its page's records. */
  forEachCell(
    region: Region,
    offset: number,
    size: number,
    visit: (records: Uint32Array, cell: number, offset: number) => void,
  ): void {
    const pages = this.#pages.get(region) ?? [];
    if (pages.length === 0) this.#pages.set(region, pages);
    const needsBytes = ((offset | size) & 3) !== 0;
    for (let at = offset; at < offset + size; ) {
      const index = Math.floor(at / PAGE_BYTES);
      const bytes = Math.min(PAGE_BYTES, region.bytes.length - index * PAGE_BYTES);
      pages[index] ??= new Uint32Array((bytes / 4) * this.#cellWords);
      if (needsBytes && pages[index].length < bytes * this.#cellWords) pages[index] = this.#splitCells(pages[index]);
      const cellBytes = pages[index].length < bytes * this.#cellWords ? 4 : 1;
      visit(pages[index], ((at % PAGE_BYTES) / cellBytes) * this.#cellWords, at);
      at += cellBytes;
    }
  }

  #splitCells(records: Uint32Array): Uint32Array {
    const words = this.#cellWords;
    return Uint32Array.from(
      { length: 4 * records.length },
      (_, at) => records[Math.floor(at / words / 4) * words + (at % words)],
    );
  }
}
