/** The atomics that need a second word to keep threads apart: those of 64 bits, and counters that wrap. */
import type { LockedRoutine, NativeAtomic } from "../ir/callee.ts";
import { after, IS_PATIENT, type Parts, type RoutineText, routine } from "./routine-parts.ts";

const readPair = (p: Parts, index: string): string => `vec2u(${p.read(index)}, ${p.read(`${index} + 1u`)})`;

/** Combines the pair at `low` with the operands, for a thread that has it to itself. */
const updatePair = (p: Parts, ...operands: string[]): string => `
  old = ${readPair(p, "low")};
  let updated = ${p.combine("old", ...operands)};
  let stored = ${p.atomic("atomicExchange", "updated.x", "low")} | ${p.atomic("atomicExchange", "updated.y", "low + 1u")};`;

const wordByWord = (name: NativeAtomic): RoutineText =>
  routine(["value"], (p) => `return vec2u(${p.call(name, "at", "value.x")}, ${p.call(name, "at + 1u", "value.y")});`);

interface Counter {
  /** How much the thread asks for, and how much the word `seen` has left before it wraps, in the same units. */
  readonly share: string;
  readonly room: string;
  /** Sets `old` from one native addition at `low`, and leaves what that gave in `passed`. */
  readonly add: string;
  /** Sets `old` and `stored` as for `tryLock`. */
  readonly update: string;
}

/**
 * A counter takes native additions for as long as they cannot make its low word wrap. A thread adds its share to the
 * counter's gate while it is at work, so the last one in knows the most that all of them can add. One that finds no room
 * closes the gate, waits for the others to leave, and has the counter to itself.
 */
function count(p: Parts, { share, room, add, update }: Counter): string {
  const gate = "&global_locks[gate_of(at)]";
  const attempt = `
    var inside = 0u;
    if (wait.attempts != 0u) {
      inside = atomicLoad(&global_locks[gate_of(at) + ${p.backOff("select(wait.attempts, 0u, has_closed)")}]);
    }
    var seen = 0u;
    if (has_closed & (inside == GATE_CLOSED)) {
      let low = at + ${after("inside")};
      ${update}
      done = atomicAnd(${gate}, ~GATE_CLOSED + ${after("stored")});
    } else if (inside >= GATE_CLOSED) {
      seen = ${p.read()};
    } else if (must_close) {
      has_closed = atomicOr(${gate}, GATE_CLOSED) < GATE_CLOSED;
    } else {
      inside = atomicAdd(${gate}, share);
      let low = at + ${after("inside")};
      seen = ${p.read("low")};
      let room = ${room};
      var passed = seen;
      if ((inside < GATE_CLOSED) & (inside + share <= room)) {
        ${add}
        done = passed | 1u;
      }
      must_close = (share > room) | ((inside < GATE_CLOSED) & (wait.attempts > GATE_TRIES));
      atomicSub(${gate}, share + ${after("passed")});
    }
    wait = note_holder(wait, inside + seen);`;
  return `
    let share = min(${share}, GATE_SHARE + 1u);
    var must_close = share > GATE_SHARE;
    var has_closed = false;
    ${p.retry(attempt)}
    if (has_closed & (done == 0u)) {
      atomicAnd(${gate}, ~GATE_CLOSED);
    }
    return old;`;
}

const countWord = (room: string, step: string): RoutineText =>
  routine(["value", "limit"], (p) => {
    const add = `passed = ${p.atomic("atomicAdd", step, "low")};\nold = passed;`;
    const update = `
      old = ${p.read("low")};
      let stored = ${p.atomic("atomicExchange", p.combine("old", "value", "limit"), "low")};`;
    return `var old = 0u;${count(p, { share: "value", room: `select(${room}, 0u, seen > limit)`, add, update })}`;
  });

export const lockedRoutines: Readonly<Record<LockedRoutine, RoutineText>> = {
  update64: routine(
    ["value", "replacement"],
    (p) => `var old: vec2u;${p.retry(p.tryLock(updatePair(p, "value", "replacement")))}\nreturn old;`,
  ),

  // What would change nothing is only a read, and is whole if the lock was free before it and has not been taken since.
  change64: routine(["value", "replacement"], (p) => {
    const attempt = `
      let before = atomicLoad(&${p.lock(`at + ${p.backOff("wait.attempts")}`)});
      if ((before & 1u) != 0u) {
        wait = note_holder(wait, before);
      } else {
        let first = at + ${after("before")};
        old = ${readPair(p, "first")};
        if (all(${p.combine("old", "value", "replacement")} == old)) {
          done = u32(atomicLoad(&${p.lock(`at + ${after("old.x | old.y")}`)}) == before);
        } else {
          ${p.tryLock(updatePair(p, "value", "replacement"))}
        }
      }`;
    return `var old: vec2u;${p.retry(attempt)}\nreturn old;`;
  }),

  // PTX promises only that each half is whole, but NVIDIA's hardware keeps all 16 bytes so, and CUB counts on that.
  load128: routine([], (p) => {
    const attempt = `
      let before = atomicLoad(&${p.lock(`at + ${p.backOff("wait.attempts")}`)});
      let first = at + ${after("before")};
      old = vec4u(${readPair(p, "first")}, ${readPair(p, "first + 2u")});
      let unchanged = atomicLoad(&${p.lock(`at + ${after("old.x | old.y | old.z | old.w")}`)}) == before;
      done = u32(unchanged & ((before & 1u) == 0u));
      wait = note_holder(wait, before);`;
    return `var old: vec4u;${p.retry(attempt)}\nreturn old;`;
  }),
  store128: routine(["value"], (p) => {
    const exchanges = [0, 1, 2, 3].map((word) => p.atomic("atomicExchange", `value[${word}]`, `low + ${word}u`));
    return p.retry(p.tryLock(`let stored = ${exchanges.join(" | ")};`));
  }),

  // While a cell only rises, or only falls, its high word alone shows most values to be losers.
  extreme64_unseen: routine(
    ["value", "replacement"],
    (p) => `
      let high = ${p.call("load", "at + 1u")};
      if (${p.combine("vec2u(0u, high)", "vec2u(0u, value.y)")}.y == value.y) {
        ${p.delegate("change64", "at", "value", "replacement")};
      }
      return vec2u();`,
  ),

  // The words disagree for a moment, so these are for cells whose high word nothing reads meanwhile.
  and64_unseen: wordByWord("atomicAnd"),
  or64_unseen: wordByWord("atomicOr"),
  xor64_unseen: wordByWord("atomicXor"),
  add64_unseen: routine(
    ["value"],
    (p) => `
      let low = ${p.call("atomicAdd", "at", "value.x")};
      let high = value.y + select(0u, 1u, low + value.x < low);
      if (high != 0u) {
        ${p.call("atomicAdd", "at + 1u", "high")};
      }
      return vec2u(low, 0u);`,
  ),

  // A thread that finds the lock taken hands its term to another that waits for the same cell, or takes one: see `Trader`.
  add_f64_unseen: routine(["value"], (p) => {
    const attempt = `
      if (trader.wants_lock) {
        ${p.tryLock(updatePair(p, "carried"))}
      }
      if ((done == 0u) & (wait.attempts > 1u) & ${IS_PATIENT}) {
        let taken = trade(&trader, ${p.number}u, at, carried);
        if (trader.has_taken) {
          carried = ${p.combine("carried", "taken")};
        }
        done = u32(trader.is_relieved);
      }`;
    return `
      var old: vec2u;
      var carried = value;
      var trader = new_trader();
      ${p.retry(attempt)}
      return vec2u();`;
  }),

  count64: routine(["value"], (p) => {
    // The high word is read before the thread leaves, and changes only while the gate is closed.
    const add = `old = vec2u(${p.atomic("atomicAdd", "value.x", "low")}, ${p.read("low + 1u")});\npassed = old.x | old.y;`;
    const share = "select(value.x / 4096u + 1u, 0xffffffffu, value.y != 0u)";
    return `var old: vec2u;${count(p, { share, room: "~seen / 4096u", add, update: updatePair(p, "value") })}`;
  }),
  count_up: countWord("limit - seen", "value"),
  count_down: countWord("seen", "0u - value"),
};
