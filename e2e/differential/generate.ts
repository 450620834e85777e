import type { Dim3 } from "../../src/ptx/types.ts";
import { COUNTER_BYTES, pointerParameters } from "./frame.ts";
import { SLICE_BYTES, TABLE_BYTES } from "./memory.ts";
import { type Batch, type Features, featureOdds, threadsOf } from "./program.ts";
import { Random } from "./random.ts";
import { drawSpecialBits, specialScalars } from "./special-floats.ts";
import { statements } from "./statements.ts";
import { TOTAL_WORDS, waitWords } from "./waits.ts";
import { FULL_MASK } from "./warps.ts";
import { Level, Writer } from "./writer.ts";

const usualBlocks: readonly Dim3[] = [
  [32, 1, 1],
  [64, 1, 1],
  [96, 1, 1],
  [128, 1, 1],
  [32, 2, 1],
  [16, 4, 1],
  [4, 4, 4],
];
const oddBlocks: readonly Dim3[] = [
  [1, 1, 1],
  [7, 1, 1],
  [33, 1, 1],
  [48, 1, 1],
  [100, 1, 1],
  [5, 3, 3],
  [24, 4, 1],
];
const largeBlocks: readonly Dim3[] = [
  [288, 1, 1],
  [300, 1, 1],
  [32, 16, 1],
  [1024, 1, 1],
];

export function generateBatch(seed: number, size: number, forced: Partial<Features> = {}): Batch {
  const random = new Random(seed);
  const block = random.pick(random.choose([6, () => usualBlocks], [3, () => oddBlocks], [1, () => largeBlocks]));
  const chosen = Object.entries(featureOdds).map(([name, odds]) => [name, random.chance(odds)]);
  const drawn = { ...(Object.fromEntries(chosen) as Features), ...forced };
  const features = {
    ...drawn,
    generic: drawn.generic || drawn.storedPointers,
    calls: drawn.calls || drawn.recursion,
    // A thread that has exited gives no signal.
    exits: drawn.exits && !drawn.signals,
  };
  const writer = new Writer(random, features, threadsOf({ block }));
  const scope = { level: Level.block, mask: FULL_MASK, escapes: [], depth: 0 };
  const aliased = random.chance(0.2);
  const programs = Array.from({ length: size }, () => ({ parts: [statements(writer, scope, 2 + random.below(2))] }));
  return { seed, block, features, aliased, programs };
}

/** The text of the launch file that runs a batch from `module.ptx`. */
export function launchFileOf(batch: Batch): string {
  const { seed, block, aliased, programs } = batch;
  const threads = threadsOf(batch) * programs.length;
  const noise = (length: number, stream: number): object => ({
    type: "u8",
    length,
    random: { seed: stream, min: 0, max: 255 },
  });
  const written = {
    first: noise(threads * SLICE_BYTES * (aliased ? 2 : 1), 2),
    ...(!aliased && { second: noise(threads * SLICE_BYTES, 3) }),
    byte: noise(threads, 4),
    counters: { type: "u32", length: (programs.length * COUNTER_BYTES) / 4 },
    totals: { type: "u32", length: programs.length * TOTAL_WORDS },
    out: { type: "u32", length: threads },
  };
  const pointers = pointerParameters.map((buffer) =>
    buffer === "second" && aliased ? { buffer: "first", offset: threads * SLICE_BYTES } : { buffer },
  );
  const waits = { type: "u32", length: (programs.length + 1) * waitWords(threadsOf(batch)) };
  const random = new Random(seed);
  const scalars = [random.word(), ...specialScalars.map(() => drawSpecialBits(random))].map((u32) => ({ u32 }));
  return JSON.stringify({
    about: `generated from seed ${seed}`,
    ptx: "module.ptx",
    buffers: { input: noise(TABLE_BYTES, 1), slot: { type: "u64", length: threads }, waits, ...written },
    launches: [{ kernel: "generated", grid: [programs.length], block, args: [...pointers, ...scalars] }],
    check: Object.fromEntries(Object.keys(written).map((name) => [name, {}])),
  });
}
