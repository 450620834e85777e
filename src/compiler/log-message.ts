import { formatPrintf, printfArguments } from "../ptx/printf.ts";

function textAt(words: Uint32Array, record: number): Uint8Array {
  const { buffer, byteOffset, byteLength } = words.subarray(record + 1, record + (words[record] >>> 1));
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The text of one of the log's message records, which `status.ts` describes. */
export function formatMessage(words: Uint32Array, record: number): string {
  const format = textAt(words, words[record + 1]);
  const slots = new Map(printfArguments(format).map(({ offset }, index) => [offset, record + 2 + 2 * index]));
  const view = (offset: number): DataView => {
    const slot = slots.get(offset) ?? 0;
    return new DataView(Uint32Array.of(words[slot], words[slot + 1]).buffer);
  };
  return formatPrintf(format, {
    int32: (offset) => view(offset).getInt32(0, true),
    int64: (offset) => view(offset).getBigInt64(0, true),
    float64: (offset) => view(offset).getFloat64(0, true),
    string: (text) => textAt(words, Number(text)),
  });
}
