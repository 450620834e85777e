/** Control flow that always ends, and in which every thread that is waited for arrives or exits. */
import { assign, integer, keep, keepPredicate, predicate } from "./expressions.ts";
import { callOperands, functionHead, functionTail, report } from "./frame.ts";
import { access, readPeer, writeOwn } from "./memory.ts";
import type { Part, Statement } from "./program.ts";
import { criticalSection, lockFreeSum, mayLock, peek, signal } from "./waits.ts";
import { ballot, FULL_MASK, warpOperation } from "./warps.ts";
import { Level, type Scope, type Writer } from "./writer.ts";

const MAX_DEPTH = 3;

export function statements(w: Writer, scope: Scope, count = 1 + w.random.below(3)): Statement[] {
  return Array.from({ length: count }, () => statement(w, scope));
}

function statement(w: Writer, scope: Scope): Statement {
  const { random, features } = w;
  const { level, mask, reading } = scope;
  const nests = scope.depth < MAX_DEPTH && MAX_DEPTH - scope.depth;
  const meetsBlock = features.barriers && level === Level.block;
  const plain = (write: () => void) => (): Statement => ({ parts: w.capture(write) });
  const transparent = (write: () => void) => (): Statement => ({ parts: w.capture(write), transparent: true });
  const guarded = (inner: Scope): Statement[] => statements(w, inner, random.below(3));
  return random.choose<Statement>(
    [7, plain(() => assign(w, level))],
    [7, plain(() => access(w, scope))],
    [nests, transparent(() => branch(w, scope))],
    [nests, transparent(() => loop(w, scope))],
    [nests, plain(() => countedLoop(w, scope))],
    [features.gotos && nests && 2, transparent(() => tangle(w, scope))],
    [scope.escapes.length > 0 && 3, plain(() => jumpOut(w, scope))],
    [features.exits && scope.heldLock === undefined && 1, plain(() => exit(w))],
    [features.assertions && 2, plain(() => assertion(w))],
    [features.calls && nests && 1, () => call(w, scope)],
    [features.locks && nests && mayLock(scope) && 5, plain(() => criticalSection(w, scope, guarded))],
    [features.locks && 1, plain(() => lockFreeSum(w))],
    [(features.locks || features.signals) && 1, plain(() => peek(w))],
    [features.signals && level === Level.block && 6, plain(() => signal(w))],
    [meetsBlock && 1, plain(() => countBlock(w))],
    [meetsBlock && !reading && nests && 4, plain(() => share(w, scope, "block"))],
    [meetsBlock && features.partedWaits && 2, plain(() => meetApart(w, scope))],
    [features.warps && level >= Level.warp && !reading && nests && 1, plain(() => share(w, scope, "warp"))],
    [features.warps && mask !== undefined && 4, plain(() => warpOperation(w, scope, mask ?? FULL_MASK))],
    [features.warps && mask !== undefined && nests, plain(() => partLanes(w, scope, mask ?? FULL_MASK))],
    [
      features.warps && features.partedWaits && mask !== undefined && 2,
      plain(() => voteApart(w, scope, mask ?? FULL_MASK)),
    ],
  );
}

const anyLevel = (w: Writer): Level => w.random.pick([Level.thread, Level.thread, Level.warp, Level.block]);

/** The scope under a branch on which threads agree at `level`. */
function within(scope: Scope, level: Level, ...labels: string[]): Scope {
  return {
    ...scope,
    level: Math.min(scope.level, level) as Level,
    mask: level === Level.thread ? undefined : scope.mask,
    escapes: [...scope.escapes.filter((to) => to.level <= level), ...labels.map((label) => ({ label, level }))],
    depth: scope.depth + 1,
  };
}

function fork(w: Writer, condition: string, taken: Part[], otherwise?: Part[]): void {
  const [other, end] = [w.name("ELSE"), w.name("END")];
  w.emit(`@!${condition} bra ${other};`, ...taken);
  w.emit(...(otherwise ? [`bra ${end};`, `${other}:`, ...otherwise, `${end}:`] : [`${other}:`]));
}

function branch(w: Writer, scope: Scope): void {
  const level = anyLevel(w);
  const side = (): Part[] => [statements(w, within(scope, level))];
  fork(w, predicate(w, level), side(), w.random.chance(0.4) ? side() : undefined);
}

function loop(w: Writer, scope: Scope): void {
  const level = anyLevel(w);
  const [head, next, end] = [w.name("LOOP"), w.name("NEXT"), w.name("END")];
  const trips = w.random.chance(0.3) ? 2 + w.random.below(3) : w.compute(32, "and.b32", integer(w, 32, level, 1), 3);
  const counter = w.compute(32, "mov.u32", 0);
  const testsFirst = w.random.chance(0.5);
  w.emit(`${head}:`);
  if (testsFirst) w.emit(`@${w.compute("pred", "setp.ge.s32", counter, trips)} bra ${end};`);
  w.emit([{ parts: w.capture(() => keep(w, 32, counter)) }, ...statements(w, within(scope, level, next, end))]);
  w.emit(`${next}:`, `add.s32 ${counter}, ${counter}, 1;`);
  w.emit(`${testsFirst ? "" : `@${w.compute("pred", "setp.lt.u32", counter, trips)} `}bra ${head};`, `${end}:`);
  if (w.random.chance(0.3)) keep(w, 32, counter);
}

/** A `for` loop whose bounds a compiler can work out, or think that it can. */
function countedLoop(w: Writer, scope: Scope): void {
  const { random } = w;
  const level = anyLevel(w);
  const [head, end] = [w.name("LOOP"), w.name("END")];
  const step = random.pick([1, 1, 2, 3, 4, 32, 100, -1, -1, -4, -7]);
  const first = random.pick([0, 0, 1, 5, 30, 250, -3, 0x7ffffff0]);
  const last = first + step * (1 + random.below(4));
  const isFixed = random.chance(0.5);
  const spread = isFixed ? 0 : w.compute(32, "and.b32", integer(w, 32, level, 0), 3);
  const name = w.compute(32, "add.s32", spread, first);
  const fits = (low: number, high: number): boolean =>
    [first, first + 3, last].every((value) => value - Math.abs(2 * step) >= low && value + Math.abs(2 * step) <= high);
  const order = random.oneOf(step > 0 ? "lt le" : "gt ge");
  const tests = [
    ...(isFixed ? ["ne.s32"] : []),
    ...(fits(-(2 ** 31), 2 ** 31 - 1) ? [`${order}.s32`] : []),
    ...(fits(step > 0 ? -2 * step : 0, 2 ** 32 - 1) ? [`${order}.u32`] : []),
  ];
  const goesOn = (): string => {
    const counted = w.compute("pred", `setp.${random.pick(tests)}`, name, last | 0);
    return random.chance(0.25) ? w.compute("pred", "and.pred", counted, predicate(w, level)) : counted;
  };
  if (tests.length === 0) return;

  const outer = w.counters;
  const testsFirst = random.chance(0.4);
  w.emit(`${head}:`);
  if (testsFirst) w.emit(`@!${goesOn()} bra ${end};`);
  w.counters = [...outer, { name, level: Math.min(level, scope.level) as Level }];
  w.emit(statements(w, within(scope, level, end)));
  w.emit(`add.s32 ${name}, ${name}, ${step};`);
  w.emit(`${testsFirst ? "" : `@${goesOn()} `}bra ${head};`, `${end}:`);
  keep(w, 32, integer(w, 32));
  w.counters = outer;
}

/** Blocks that jump to each other at random, so that loops have several entries, until their fuel is spent. */
function tangle(w: Writer, scope: Scope): void {
  const { random } = w;
  const level = anyLevel(w);
  const labels = Array.from({ length: 2 + random.below(3) }, () => w.name("KNOT"));
  const end = w.name("END");
  const fuel = w.compute(32, "mov.u32", 3 + random.below(4));
  const jump = (): void => {
    if (random.chance(0.75)) w.emit(`@${predicate(w, level)} bra ${random.pick(labels)};`);
    else jumpByTable(w, level, labels);
  };
  jump();
  for (const label of labels) {
    w.emit(`${label}:`, `sub.s32 ${fuel}, ${fuel}, 1;`);
    w.emit(`@${w.compute("pred", "setp.lt.s32", fuel, 0)} bra ${end};`);
    w.emit(statements(w, within({ ...scope, depth: scope.depth + 1 }, level, ...labels), 1 + random.below(2)));
    jump();
  }
  w.emit(`${end}:`);
}

function jumpByTable(w: Writer, level: Level, labels: readonly string[]): void {
  const table = w.name("TABLE");
  const index = w.compute(32, "and.b32", integer(w, 32, level, 1), 3);
  const targets = Array.from({ length: 4 }, () => w.random.pick(labels));
  w.emit(`${table}: .branchtargets ${targets.join(", ")};`, `brx.idx ${index}, ${table};`);
}

function jumpOut(w: Writer, scope: Scope): void {
  const { label, level } = w.random.pick(scope.escapes);
  if (w.features.gotos && w.random.chance(0.4)) {
    const stay = w.name("STAY");
    const labels = scope.escapes.filter((to) => to.level <= level).map((to) => to.label);
    jumpByTable(w, level, [stay, stay, ...labels]);
    w.emit(`${stay}:`);
  } else {
    w.emit(`@${predicate(w, level)} bra ${label};`);
  }
}

function exit(w: Writer): void {
  const level = anyLevel(w);
  const condition = w.compute("pred", "and.pred", predicate(w, level), predicate(w, level));
  fork(w, condition, [...report, "exit;"]);
}

/** It holds, as no square leaves 2 when divided by 4, but no compiler knows that. */
function assertion(w: Writer): void {
  const number = integer(w, 32);
  const remainder = w.compute(32, "and.b32", w.compute(32, "mul.lo.u32", number, number), 3);
  w.emit(`@${w.compute("pred", "setp.eq.u32", remainder, 2)} trap;`);
}

function countBlock(w: Writer): void {
  const vote = predicate(w, Level.thread);
  if (w.random.chance(0.5)) w.emit(`add.u32 %u0, %u0, ${w.compute(32, "bar.red.popc.u32", 0, vote)};`);
  else keepPredicate(w, w.compute("pred", "bar.red.or.pred", 0, vote));
}

function share(w: Writer, scope: Scope, reading: "warp" | "block"): void {
  const barrier = reading === "block" ? "bar.sync 0;" : `bar.warp.sync ${FULL_MASK};`;
  const step = (write: () => void): Statement => ({ parts: w.capture(write) });
  const inner = { ...scope, reading, escapes: [], depth: scope.depth + 1 };
  const reads = [step(() => readPeer(w, reading)), ...statements(w, inner, w.random.below(3))];
  w.emit([step(() => writeOwn(w))], barrier, reads, barrier);
}

/** Threads wait for each other at two different instructions, as they may since Volta. */
function meetApart(w: Writer, scope: Scope): void {
  const inner = { ...within(scope, Level.thread), escapes: [], depth: MAX_DEPTH };
  const side = (): Part[] =>
    w.capture(() => {
      w.emit(statements(w, inner, 1), "barrier.sync 0;");
      readPeer(w, "block");
      w.emit("barrier.sync 0;");
    });
  fork(w, predicate(w, anyLevel(w)), side(), side());
}

/** Lanes meet at different instructions: on both sides of a branch, or with some of them one vote behind. */
function voteApart(w: Writer, scope: Scope, mask: string): void {
  const inner = { ...within(scope, Level.thread), escapes: [], depth: MAX_DEPTH };
  const vote = (): Part[] =>
    w.capture(() => {
      w.emit(statements(w, inner, w.random.below(2)));
      keep(w, 32, ballot(w, predicate(w, Level.thread), mask));
    });
  const condition = w.compute("pred", "mov.pred", predicate(w, Level.thread));
  if (w.random.chance(0.5)) {
    fork(w, condition, vote(), vote());
    return;
  }
  fork(w, condition, vote());
  w.emit(...vote());
  fork(w, condition, [], vote());
}

/** A branch or a loop that parts the lanes of a warp, under which each party knows its own mask. */
function partLanes(w: Writer, scope: Scope, mask: string): void {
  const body = (lanes: string): Part[] => {
    const inner = { ...within(scope, Level.thread), mask: lanes, escapes: [] };
    return [[{ parts: w.capture(() => warpOperation(w, inner, lanes)) }, ...statements(w, inner, w.random.below(3))]];
  };
  if (w.random.chance(0.6)) {
    const condition = predicate(w, Level.thread);
    const [taken, others] = [ballot(w, condition, mask), w.random.chance(0.5) && ballot(w, `!${condition}`, mask)];
    fork(w, condition, body(taken), others ? body(others) : undefined);
    return;
  }
  const head = w.name("LOOP");
  const [left, lanes] = [w.compute(32, "and.b32", integer(w, 32), 3), w.compute(32, "mov.b32", mask)];
  w.emit(`${head}:`);
  const goesOn = w.compute("pred", "setp.ne.u32", left, 0);
  w.emit(`vote.sync.ballot.b32 ${lanes}, ${goesOn}, ${lanes};`);
  fork(w, goesOn, [...body(lanes), `sub.u32 ${left}, ${left}, 1;`, `bra ${head};`]);
}

/** A function made for this place, called directly, through a pointer or by itself. */
function call(w: Writer, scope: Scope): Statement {
  const { random, features } = w;
  const level = anyLevel(w);
  const isIndirect = random.chance(0.2);
  const names = Array.from({ length: isIndirect ? 2 : 1 }, () => w.name("callee"));
  const invoke = (target: string, depth: string, mask = FULL_MASK, prototype = ""): void => {
    const result = w.temporary(32);
    w.emit(...callOperands(target, result, depth, mask, prototype));
    keep(w, 32, result);
  };
  const { counters } = w;
  w.counters = [];
  const definition = names.flatMap((name) =>
    w.capture(() => {
      const end = w.name("RETURN");
      const inner = within({ ...scope, escapes: [], inFunction: true, mask: scope.mask && "%mask" }, level, end);
      w.emit(...functionHead(w, name), statements(w, inner));
      if (features.recursion) {
        const deeper = w.capture(() => invoke(name, w.compute(32, "sub.u32", "%depth", 1), "%mask"));
        w.emit([{ parts: w.capture(() => fork(w, w.compute("pred", "setp.ne.u32", "%depth", 0), deeper)) }]);
        w.emit(statements(w, inner, 1));
      }
      w.emit(`${end}:`, ...functionTail(w));
    }),
  );
  w.counters = counters;
  const parts = w.capture(() => {
    const target = isIndirect
      ? w.compute(64, "selp.b64", ...names.map((name) => w.compute(64, "mov.u64", name)), predicate(w, level))
      : names[0];
    invoke(
      target,
      w.compute(32, "and.b32", integer(w, 32, level, 0), 3),
      scope.mask,
      isIndirect ? w.name("PROTOTYPE") : "",
    );
  });
  return { parts, definition };
}
