/**
 * Reads the status buffer, which shaders/status.wgsl and log.wgsl write: a header, then a log that fills the rest.
 *
 * A log record starts with its length in words, doubled, plus one if it is to be printed; zero ends a full log. A text
 * record holds a C string. A message record holds the index of its format's text record, then two words for each
 * argument; that of a `%s` is the index of a text record.
 */

import type { Dim3 } from "../ptx/types.ts";
import { formatMessage } from "./log-message.ts";
import type { FaultSite, Shader } from "./plan.ts";

const FAULT_WORD = 0;
const BLOCK_WORD = 1;
const THREAD_WORD = 4;
const DETAIL_WORD = 5;
/** Counts the blocks of a resumable shader that have more to do. Zero it before each dispatch of the grid. */
export const UNFINISHED_WORD = 6;
const LOG_USED_WORD = 7;
/** The words before it are for shaders/waits.wgsl. */
const LOG_START = 12;

export const STATUS_HEADER_BYTES = 4 * LOG_START;

export interface Status {
  /** What `printf` wrote. */
  readonly output: string;
  readonly unfinishedBlocks: number;
  readonly fault?: { readonly site: FaultSite; readonly message: string; readonly block: Dim3; readonly thread: Dim3 };
}

/** How much of the buffer `decodeStatus` needs. After the log has overflowed, this is more than the buffer holds. */
export const statusBytesUsed = (header: Uint32Array): number => STATUS_HEADER_BYTES + 4 * header[LOG_USED_WORD];

export function decodeStatus(words: Uint32Array, shader: Shader): Status {
  const status = { output: printedText(words), unfinishedBlocks: words[UNFINISHED_WORD] };
  if (words[FAULT_WORD] === 0) return status;
  const site = shader.faultSites[words[FAULT_WORD] >>> 1];
  const [width, height] = shader.block;
  const thread = words[THREAD_WORD];
  const detail = site.kind === "assert" && words[DETAIL_WORD] ? formatMessage(words, words[DETAIL_WORD]) : undefined;
  return {
    ...status,
    fault: {
      site,
      message: detail ?? site.message,
      block: [words[BLOCK_WORD], words[BLOCK_WORD + 1], words[BLOCK_WORD + 2]],
      thread: [thread % width, Math.floor(thread / width) % height, Math.floor(thread / (width * height))],
    },
  };
}

function printedText(words: Uint32Array): string {
  const end = Math.min(words.length, LOG_START + words[LOG_USED_WORD]);
  let text = "";
  for (let record = LOG_START; record < end && words[record] > 1; record += words[record] >>> 1) {
    if (words[record] & 1) text += formatMessage(words, record);
  }
  return text;
}
