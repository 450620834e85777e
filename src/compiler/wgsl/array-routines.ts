/** The bodies of the functions on one array. WGSL has no generics, and not every device passes pointers to buffers. */
import { arrayFunction } from "../ir/array-routines.ts";
import type { ArrayOperation, ArrayRoutine, Callee, NativeAtomic } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { isGlobal, type MemoryArray } from "../ir/regions.ts";
import { LOCK_BYTES } from "../plan.ts";
import type { ModuleScope } from "./module-scope.ts";

/** What a routine's text is made from. The word's index is `at`. */
class Parts {
  readonly array: MemoryArray;
  readonly #scope: ModuleScope;
  readonly #combine: Callee | undefined;

  constructor(scope: ModuleScope, array: MemoryArray, { combine }: ArrayOperation) {
    this.array = array;
    this.#scope = scope;
    this.#combine = combine;
  }

  cell(index = "at"): string {
    return this.#scope.elements.cell(this.array, index);
  }

  read(): string {
    return this.#scope.elements.load(this.array, this.cell());
  }

  write(value: string): string {
    return this.#scope.elements.store(this.array, this.cell(), value);
  }

  /** Another routine on the same array. */
  call(routine: ArrayRoutine, ...args: string[]): string {
    const combine = routine === "update64" ? this.#combine : undefined;
    return this.#scope.linker.call(arrayFunction(this.array, { routine, combine }), ...args);
  }

  combine(...args: string[]): string {
    return this.#scope.linker.call(this.#combine as Callee, ...args);
  }

  backOff(failures: string): string {
    return this.#scope.linker.call(intrinsics.back_off, failures);
  }

  /** Makes the next fence wait for a result: see `memory_fence`. */
  observe(result: string): string {
    return this.array.coherent ? `fence_pending |= ${result};` : "";
  }

  /**
   * Runs `update`, which finds the word's index in `low` and leaves what its exchanges gave in `stored`. The lock is
   * taken and released within one iteration, so no lane spins while another of its subgroup holds it. It is odd while
   * held, and each release counts it up, so a thread gives up only on a lock that stays in the same hands. The release
   * depends on the stores, which is the only way to order relaxed atomics. The exit depends on the release, so that no
   * compiler moves the branch behind the loop.
   */
  underLock(update: string): string {
    const lock = isGlobal(this.array.region)
      ? `global_locks[(at / 2u) % ${LOCK_BYTES / 4}u]`
      : "shared_locks[(at / 2u) % SHARED_LOCK_COUNT]";
    return `
      var done = 0u;
      var holder = 0u;
      var idle = 0u;
      for (var attempts = 0u; (done == 0u) & (idle / LOCK_PATIENCE <= WAIT_LIMIT); attempts++) {
        let held = atomicOr(&${lock}, 1u + ${this.backOff("attempts")});
        idle = select(0u, idle + 1u, held == holder);
        holder = held;
        if ((held & 1u) == 0u) {
          let low = at + (held & run_time_zero());
          ${update}
          done = atomicAdd(&${lock}, 1u + (stored & run_time_zero()));
        }
      }
      if (done == 0u) {
        report_lock_timeout();
      }
      ${this.observe("done")}`;
  }

  /** Replaces the word with `updated`, an expression in `old`, which it declares. `unlocked` does so with no lock. */
  replace(updated: string, unlocked: () => string): string {
    if (!this.array.locked) return `${unlocked()}\n${this.observe("old")}`;
    // A compare-and-swap that fails must store nothing, or it could undo a plain store that releases a lock.
    const update = `
      old = atomicLoad(&${this.cell("low")});
      let updated = ${updated};
      var stored = old;
      if (updated != old) {
        stored = atomicExchange(&${this.cell("low")}, updated);
      }`;
    return `var old = 0u;${this.underLock(update)}`;
  }

  /** The end of a loop's body that tries to replace `old`, and leaves if it could. */
  trySwap(updated: string): string {
    return `
      let attempt = atomicCompareExchangeWeak(&${this.cell()}, old, ${updated});
      old = attempt.old_value;
      if (attempt.exchanged) {
        break;
      }`;
  }
}

interface RoutineText {
  /** The names of the parameters after `at`. */
  readonly operands: readonly string[];
  readonly body: (parts: Parts) => string;
}

const routine = (operands: readonly string[], body: RoutineText["body"]): RoutineText => ({ operands, body });

const nativeAtomic = (name: NativeAtomic, updated: string): RoutineText =>
  routine(["value"], (p) => `${p.replace(updated, () => `let old = ${name}(&${p.cell()}, value);`)}\nreturn old;`);

const WITH_BITS = "(old & ~mask) | bits";

const routines: Readonly<Record<ArrayRoutine, RoutineText>> = {
  load: routine([], (p) => `let old = ${p.read()};\n${p.observe("old")}\nreturn old;`),
  load2: routine([], (p) => `return vec2u(${p.call("load", "at")}, ${p.call("load", "at + 1u")});`),
  load4: routine([], (p) => `return vec4u(${p.call("load2", "at")}, ${p.call("load2", "at + 2u")});`),
  store: routine(["value"], (p) =>
    p.array.coherent || p.array.locked ? `${p.call("atomicExchange", "at", "value")};` : p.write("value"),
  ),
  store2: routine(["value"], (p) => `${p.call("store", "at", "value.x")};\n${p.call("store", "at + 1u", "value.y")};`),
  store4: routine(
    ["value"],
    (p) => `${p.call("store2", "at", "value.xy")};\n${p.call("store2", "at + 2u", "value.zw")};`,
  ),

  // Clearing and then setting the bits would blend two threads' stores to one byte.
  store_bits: routine(["mask", "bits"], (p) =>
    p.array.atomic
      ? p.replace(
          WITH_BITS,
          () => `var old = ${p.call("load", "at")};\nwhile ((old & mask) != bits) {${p.trySwap(WITH_BITS)}\n}`,
        )
      : `let old = ${p.read()};\n${p.write(WITH_BITS)}`,
  ),

  // Where neighbouring lanes store a word's bytes, or its halves, in order, one plain store does for them all.
  store8_by_subgroup: routine(
    ["byte", "value", "lane"],
    (p) => `
      let bits = value << (8u * byte);
      let pair = bits | quadSwapX(bits);
      let word = pair | quadSwapY(pair);
      if (subgroupBallot((quadBroadcast(at, 0u) == at) & (byte == (lane & 3u))).x != 0xffffffffu) {
        ${p.call("store_bits", "at", "0xffu << (8u * byte)", "bits")};
      } else if (byte == 0u) {
        ${p.call("store", "at", "word")};
      }`,
  ),
  store16_by_subgroup: routine(
    ["byte", "value", "lane"],
    (p) => `
      let bits = value << (8u * byte);
      let word = bits | quadSwapX(bits);
      if (subgroupBallot((quadSwapX(at) == at) & (byte == 2u * (lane & 1u))).x != 0xffffffffu) {
        ${p.call("store_bits", "at", "0xffffu << (8u * byte)", "bits")};
      } else if (byte == 0u) {
        ${p.call("store", "at", "word")};
      }`,
  ),

  atomicAdd: nativeAtomic("atomicAdd", "old + value"),
  atomicAnd: nativeAtomic("atomicAnd", "old & value"),
  atomicOr: nativeAtomic("atomicOr", "old | value"),
  atomicXor: nativeAtomic("atomicXor", "old ^ value"),
  atomicExchange: nativeAtomic("atomicExchange", "value"),
  atomicMin: nativeAtomic("atomicMin", "min(old, value)"),
  atomicMax: nativeAtomic("atomicMax", "max(old, value)"),

  // A weak compare-and-swap may fail although the values were equal.
  compare_exchange: routine(["expected", "value"], (p) => {
    const unlocked = (): string => `
      var old: u32;
      loop {
        let attempt = atomicCompareExchangeWeak(&${p.cell()}, expected, value);
        old = attempt.old_value;
        if (attempt.exchanged | (old != expected)) {
          break;
        }
      }`;
    return `${p.replace("select(old, value, old == expected)", unlocked)}\nreturn old;`;
  }),

  update: routine(["value"], (p) => {
    const updated = p.combine("old", "value");
    const unlocked = (): string => `
      var old = ${p.call("load", "at")};
      for (var failures = 0u; ; failures++) {
        let updated = ${updated};
        if (updated == old) {
          break;
        }
        ${p.trySwap("updated")}
        if (failures > 32u) {
          old = ${p.call("load", `at + ${p.backOff("failures")}`)};
        }
      }`;
    return `${p.replace(updated, unlocked)}\nreturn old;`;
  }),

  update16: routine(["shift", "value", "replacement"], (p) => {
    const half = p.combine("(old >> shift) & 0xffffu", "value", "replacement");
    const updated = `(old & ~(0xffffu << shift)) | ((${half} & 0xffffu) << shift)`;
    const unlocked = (): string => `var old = ${p.call("load", "at")};\nloop {${p.trySwap(updated)}\n}`;
    return `${p.replace(updated, unlocked)}\nreturn (old >> shift) & 0xffffu;`;
  }),

  update64: routine(["value", "replacement"], (p) => {
    const [low, high] = [p.cell("low"), p.cell("high")];
    const update = `
      let high = low + 1u;
      old = vec2u(atomicLoad(&${low}), atomicLoad(&${high}));
      let updated = ${p.combine("old", "value", "replacement")};
      let stored = atomicExchange(&${low}, updated.x) | atomicExchange(&${high}, updated.y);`;
    return `var old: vec2u;${p.underLock(update)}\nreturn old;`;
  }),

  // While a cell only rises, or only falls, its high word alone shows most values to be losers, with no lock.
  extreme64_unseen: routine(
    ["value", "replacement"],
    (p) => `
      let high = ${p.call("load", "at + 1u")};
      if (${p.combine("vec2u(0u, high)", "vec2u(0u, value.y)", "replacement")}.y == value.y) {
        ${p.call("update64", "at", "value", "replacement")};
      }
      return vec2u();`,
  ),

  // The words disagree for a moment, so this is for cells that nothing reads until the adding is over.
  add64_unseen: routine(
    ["value"],
    (p) => `
      let low = ${p.call("atomicAdd", "at", "value.x")};
      let high = value.y + select(0u, 1u, low + value.x < low);
      if (high != 0u) {
        ${p.call("atomicAdd", "at + 1u", "high")};
      }
      return vec2u();`,
  ),

  // Takes the sum out of the cell, adds to it, and puts it back; whatever arrived meanwhile is added in turn. Contenders
  // merge their sums instead of retrying. For cells that nothing reads until the adding is over.
  add_f32_unseen: routine(
    ["value"],
    (p) => `
      var carried = value;
      while (carried != 0u) {
        let sum = bitcast<f32>(${p.call("atomicExchange", "at", "0u")}) + bitcast<f32>(carried);
        carried = ${p.call("atomicExchange", "at", "bitcast<u32>(sum)")};
      }
      return 0u;`,
  ),
  add_f32_by_subgroup: routine(
    ["value"],
    (p) => `
      var share = value;
      if (subgroupAll(at == subgroupBroadcastFirst(at))) {
        let sum = bitcast<u32>(subgroupAdd(bitcast<f32>(value)));
        share = select(0u, sum, subgroupElect());
      }
      return ${p.call("add_f32_unseen", "at", "share")};`,
  ),
};

export function writeArrayRoutine(
  scope: ModuleScope,
  array: MemoryArray,
  operation: ArrayOperation,
): { parameters: string[]; body: string } {
  const { operands, body } = routines[operation.routine];
  return { parameters: ["at", ...operands], body: body(new Parts(scope, array, operation)) };
}
