/**
 * Locks and waits whose outcome does not depend on the order of threads. Each is put together from what a thread tries,
 * how it reads and writes, and the shape of the loop in which it tries again.
 */
import { integer, keep, predicate } from "./expressions.ts";
import type { Part } from "./program.ts";
import { FULL_MASK } from "./warps.ts";
import { Level, type Scope, type Writer } from "./writer.ts";

const WAIT_SPACES = ["global", "shared", "grid"] as const;
type WaitSpace = (typeof WAIT_SPACES)[number];

/** Words that start as zero. Those of the `grid` are in global memory, and all blocks use them. */
interface Cells {
  readonly space: "global" | "shared";
  at(word: number): string;
}

/** Emits one try, and returns the predicate that says whether it worked. */
type Attempt = () => string;

interface Lock {
  /** What comes before the first try. */
  begin(w: Writer, cells: Cells): { attempt: Attempt; release(): void };
  /** Several threads may hold it at once. */
  readonly isShared?: boolean;
}

const test = (w: Writer, comparison: string, a: string, b: string | number): string =>
  w.compute("pred", `setp.${comparison}.u32`, a, b);

const atom = (w: Writer, { space }: Cells, operation: string, at: string, ...operands: (string | number)[]): string =>
  w.compute(operation.endsWith("64") ? 64 : 32, `atom.${space}.${operation}`, at, ...operands);

const fence = (w: Writer): void => w.emit(w.random.pick(["membar.gl;", "fence.acq_rel.gpu;"]));

function observe(w: Writer, cells: Cells, at: string): string {
  const { random } = w;
  return random.choose(
    [4, () => w.compute(32, `ld.${random.oneOf("volatile relaxed.gpu acquire.gpu")}.${cells.space}.u32`, at)],
    [2, () => atom(w, cells, random.oneOf("add.u32 or.b32 xor.b32 max.u32"), at, 0)],
    [1, () => atom(w, cells, "cas.b32", at, 0, 0)],
  );
}

function publish(w: Writer, cells: Cells, at: string, value: string | number): void {
  if (w.random.chance(0.5)) atom(w, cells, "exch.b32", at, value);
  else w.emit(`st.${w.random.oneOf("volatile relaxed.gpu release.gpu")}.${cells.space}.u32 ${at}, ${value};`);
}

function indexed(w: Writer, { space, at }: Cells, word: number, index: string): string {
  const [base, offset] = at(word).slice(1, -1).split("+");
  const sum =
    space === "shared" ? w.compute(32, "mad.lo.u32", index, 4, base) : w.compute(64, "mad.wide.u32", index, 4, base);
  return `[${sum}+${offset}]`;
}

/** Emits `body` under a branch. */
function when(w: Writer, condition: string, body: () => void): void {
  const end = w.name("END");
  w.emit(`@!${condition} bra ${end};`);
  body();
  w.emit(`${end}:`);
}

/** Tries until it works, and then runs `success`, inside the loop or after it. */
function retry(w: Writer, attempt: Attempt, success: () => void = () => {}): void {
  const { random } = w;
  const [head, second, end] = [w.name("SPIN"), w.name("SPIN"), w.name("END")];
  const tries = w.compute(32, "mov.u32", 0);
  const count = (): void => w.emit(`add.u32 ${tries}, ${tries}, 1;`);
  const again = (worked: string, label = head): void => w.emit(`@!${worked} bra ${label};`);
  const leave = (worked: string): void => w.emit(`@${worked} bra ${end};`);
  const shapes = {
    plain: () => again(attempt()),
    sleeping: () => {
      leave(attempt());
      count();
      w.emit(`nanosleep.u32 ${w.compute(32, "min.u32", tries, 40)};`, `bra ${head};`);
    },
    bounded: () => {
      leave(attempt());
      count();
      w.emit(`@${test(w, "lt", tries, 2 ** 30)} bra ${head};`, "trap;");
    },
    inBursts: () => {
      w.emit(`mov.u32 ${tries}, 0;`, `${second}:`);
      leave(attempt());
      count();
      w.emit(`@${test(w, "lt", tries, random.pick([3, 20]))} bra ${second};`, `bra ${head};`);
    },
    withTwoEntries: () => {
      leave(attempt());
      w.emit(`${second}:`);
      again(attempt());
    },
    withFlag: () => {
      when(w, attempt(), () => {
        success();
        count();
      });
      again(test(w, "ne", tries, 0));
    },
  };
  const shape = random.pick(Object.keys(shapes)) as keyof typeof shapes;
  if (shape === "withTwoEntries") w.emit(`@${predicate(w, Level.thread)} bra ${second};`);
  w.emit(`${head}:`);
  shapes[shape]();
  w.emit(`${end}:`);
  if (shape !== "withFlag") success();
}

/** A lock of one word, which is free while zero. */
const wordLock = (operation: string, ...operands: number[]): Lock => ({
  begin(w, cells) {
    const take: Attempt = () => test(w, "eq", atom(w, cells, operation, cells.at(0), ...operands), 0);
    const lookFirst: Attempt = () => {
      const isFree = test(w, "eq", observe(w, cells, cells.at(0)), 0);
      when(w, isFree, () => w.emit(`mov.pred ${isFree}, ${take()};`));
      return isFree;
    };
    return { attempt: w.random.chance(0.3) ? lookFirst : take, release: () => publish(w, cells, cells.at(0), 0) };
  },
});

const wideLock: Lock = {
  begin: (w, cells) => ({
    attempt: () => w.compute("pred", "setp.eq.u64", atom(w, cells, "cas.b64", cells.at(0), 0, "0x100000000"), 0),
    release: () => atom(w, cells, "exch.b64", cells.at(0), 0),
  }),
};

const ticketLock: Lock = {
  begin(w, cells) {
    const ticket = atom(w, cells, "add.u32", cells.at(0), 1);
    return {
      attempt: () => test(w, "eq", observe(w, cells, cells.at(1)), ticket),
      release: () => publish(w, cells, cells.at(1), w.compute(32, "add.u32", ticket, 1)),
    };
  },
};

/** Odd while held, and never the same twice. */
const versionLock: Lock = {
  begin: (w, cells) => ({
    attempt() {
      const free = w.compute(32, "and.b32", observe(w, cells, cells.at(0)), -2);
      return test(w, "eq", atom(w, cells, "cas.b32", cells.at(0), free, w.compute(32, "add.u32", free, 1)), free);
    },
    release: () => atom(w, cells, "add.u32", cells.at(0), 1),
  }),
};

/** Counts itself in, and out again if it was not the first. Looking first keeps the count from staying up for ever. */
const countingLock: Lock = {
  begin(w, cells) {
    const release = (): string => atom(w, cells, "add.u32", cells.at(0), -1);
    const attempt: Attempt = () => {
      const isFirst = test(w, "eq", observe(w, cells, cells.at(0)), 0);
      when(w, isFirst, () => {
        const before = atom(w, cells, "add.u32", cells.at(0), 1);
        w.emit(`setp.eq.u32 ${isFirst}, ${before}, 0;`);
        when(w, test(w, "ne", before, 0), release);
      });
      return isFirst;
    };
    return { attempt, release };
  },
};

/** Moves on to the other of two slots after each refusal. */
const slotPool: Lock = {
  isShared: true,
  begin(w, cells) {
    const slot = w.compute(32, "and.b32", "%thread", 1);
    return {
      attempt() {
        w.emit(`xor.b32 ${slot}, ${slot}, 1;`);
        return test(w, "eq", atom(w, cells, "cas.b32", indexed(w, cells, 0, slot), 0, 1), 0);
      },
      release: () => publish(w, cells, indexed(w, cells, 0, slot), 0),
    };
  },
};

const locks: readonly Lock[] = [
  wordLock("cas.b32", 0, 1),
  wordLock("exch.b32", 1),
  wordLock("or.b32", 4),
  wordLock("max.u32", 9),
  wordLock("add.u32", 1),
  wideLock,
  ticketLock,
  versionLock,
  countingLock,
  slotPool,
];

// A block's words: two for each lock, a countdown, a flag that nobody sets, and a flag for each thread.
const COUNTDOWN = 2 * locks.length;
const NEVER_SET = COUNTDOWN + 1;
const FLAGS = NEVER_SET + 1;
export const waitWords = (threads: number): number => FLAGS + threads + (threads % 2);
/** A block's totals: one that each lock guards, in each space. */
export const TOTAL_WORDS = WAIT_SPACES.length * locks.length;

function cellsIn(w: Writer, space: WaitSpace, first = 0): Cells {
  const base = {
    global: () =>
      w.compute(64, "mad.wide.u32", w.compute(32, "add.u32", "%block", 1), 4 * waitWords(w.threads), "%waits"),
    shared: () => w.compute(32, "mov.u32", "nearWaits"),
    grid: () => "%waits",
  }[space]();
  return { space: space === "shared" ? space : "global", at: (word) => `[${base}+${4 * (first + word)}]` };
}

const blockCells = (w: Writer): Cells => cellsIn(w, w.features.shared && w.random.chance(0.5) ? "shared" : "global");

/** Up to 24 threads, of one warp or of several: a lock serves one at a time, and there may be loops around it. */
function contends(w: Writer): string {
  const spread = w.compute(32, "mad.lo.u32", "%thread", w.random.pick([1, 1, 13, 37]), w.random.below(64));
  return test(w, "lt", w.compute(32, "rem.u32", spread, w.threads), 2 + w.random.below(23));
}

/** Locks nest in one order only, so that no two threads wait for each other. */
export const mayLock = ({ heldLock = -1 }: Scope): boolean => heldLock + 1 < TOTAL_WORDS;

export function criticalSection(w: Writer, scope: Scope, body: (inner: Scope) => Part): void {
  const first = (scope.heldLock ?? -1) + 1;
  const spaceOf = (lock: number): WaitSpace => WAIT_SPACES[Math.floor(lock / locks.length)];
  const later = Array.from({ length: TOTAL_WORDS - first }, (_, index) => first + index);
  const heldLock = w.random.pick(later.filter((lock) => w.features.shared || spaceOf(lock) !== "shared"));
  const kind = heldLock % locks.length;
  const drawn = spaceOf(heldLock);
  when(w, contends(w), () => {
    const { begin, isShared } = locks[kind];
    const { attempt, release } = begin(w, cellsIn(w, drawn, 2 * kind));
    const row = drawn === "grid" ? "%totals" : w.compute(64, "mad.wide.u32", "%block", 4 * TOTAL_WORDS, "%totals");
    const total = `[${row}+${4 * heldLock}]`;
    retry(w, attempt, () => {
      const qualifier = w.random.pick(["", ".volatile"]);
      fence(w);
      const before = isShared ? "0" : w.compute(32, `ld${qualifier}.global.u32`, total);
      w.emit(body({ ...scope, level: Level.thread, mask: undefined, escapes: [], heldLock, depth: scope.depth + 1 }));
      const after = w.compute(32, "add.u32", integer(w, 32), before);
      w.emit(`${isShared ? "red.global.add" : `st${qualifier}.global`}.u32 ${total}, ${after};`);
      fence(w);
      release();
    });
  });
}

/** Each thread waits for a value from another, and passes one on. */
function relay(w: Writer): void {
  const { random, threads } = w;
  const cells = blockCells(w);
  const together = w.features.warps && threads % 32 === 0 && random.chance(0.4);
  const step = together ? 32 * Math.ceil(threads / 256) : Math.ceil(threads / (1 + random.below(12)));
  const peer = w.compute(32, "add.s32", "%thread", random.pick([step, step, -step]));
  const seen = w.compute(32, "mov.u32", 1);
  when(w, test(w, "lt", peer, threads), () => {
    const source = indexed(w, cells, FLAGS, peer);
    const look: Attempt = () => {
      w.emit(`mov.u32 ${seen}, ${observe(w, cells, source)};`);
      return test(w, "ne", seen, 0);
    };
    if (!together) return retry(w, look);
    const head = w.name("SPIN");
    w.emit(`${head}:`);
    w.emit(`@!${w.compute("pred", "vote.sync.all.pred", look(), FULL_MASK)} bra ${head};`);
  });
  const own = indexed(w, cells, FLAGS, "%thread");
  publish(w, cells, own, w.compute(32, "or.b32", w.compute(32, "mad.lo.u32", seen, 3, integer(w, 32)), 1));
  keep(w, 32, seen);
  w.emit("bar.sync 0;", `st.${cells.space}.u32 ${own}, 0;`, "bar.sync 0;");
}

/** A barrier made of a counter. */
function countdown(w: Writer): void {
  const cells = blockCells(w);
  const seen = w.temporary(32);
  w.emit(`red.${cells.space}.add.u32 ${cells.at(COUNTDOWN)}, 3;`);
  retry(w, () => {
    w.emit(`mov.u32 ${seen}, ${observe(w, cells, cells.at(COUNTDOWN))};`);
    return test(w, "ge", seen, 3 * w.threads);
  });
  keep(w, 32, seen);
  w.emit("bar.sync 0;");
  when(w, test(w, "eq", "%thread", 0), () => publish(w, cells, cells.at(COUNTDOWN), 0));
  w.emit("bar.sync 0;");
}

/** Needs every thread of the block. */
export const signal = (w: Writer): void => (w.random.chance(0.7) ? relay(w) : countdown(w));

/** A loop that could be told to stop early, and never is. */
export function peek(w: Writer): void {
  const cells = blockCells(w);
  const [head, end] = [w.name("LOOP"), w.name("END")];
  const left = w.compute(32, "and.b32", integer(w, 32), 63);
  w.emit(`${head}:`);
  w.emit(`@${test(w, "ne", observe(w, cells, cells.at(NEVER_SET)), 0)} bra ${end};`);
  keep(w, 32, left);
  w.emit(`sub.s32 ${left}, ${left}, 1;`);
  w.emit(`@${w.compute("pred", "setp.ge.s32", left, 0)} bra ${head};`, `${end}:`);
}

/** A sum by compare-and-swap, in the total of a pool, to which all others add atomically too. */
export function lockFreeSum(w: Writer): void {
  const cells: Cells = { space: "global", at: () => `[%totals+${4 * locks.indexOf(slotPool)}]` };
  when(w, contends(w), () => {
    const [amount, seen] = [integer(w, 32), observe(w, cells, cells.at(0))];
    retry(w, () => {
      const expected = w.compute(32, "mov.u32", seen);
      const sum = w.compute(32, "add.u32", expected, amount);
      w.emit(`atom.global.cas.b32 ${seen}, ${cells.at(0)}, ${expected}, ${sum};`);
      return test(w, "eq", seen, expected);
    });
  });
}
