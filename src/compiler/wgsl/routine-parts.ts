/** What the text of a function on one array is made from. The word's index is `at`. */
import { arrayFunction } from "../ir/array-routines.ts";
import type { ArrayOperation, ArrayRoutine, Callee, NativeAtomic } from "../ir/callee.ts";
import { intrinsics } from "../ir/intrinsics.ts";
import { isGlobal, type MemoryArray } from "../ir/regions.ts";
import type { ModuleScope } from "./module-scope.ts";

export interface RoutineText {
  /** The names of the parameters after `at`. */
  readonly operands: readonly string[];
  readonly body: (parts: Parts) => string;
}

export const routine = (operands: readonly string[], body: RoutineText["body"]): RoutineText => ({ operands, body });

/** Zero, but only once `result` has arrived. Such a dependency is the only way to order relaxed atomics. */
export const after = (result: string): string => `((${result}) & run_time_zero())`;

/** Within `retry`: the thread has not given up. */
export const IS_PATIENT = "(wait.idle / LOCK_PATIENCE <= WAIT_LIMIT)";

export class Parts {
  readonly array: MemoryArray;
  readonly #scope: ModuleScope;
  readonly #combine: Callee | undefined;

  constructor(scope: ModuleScope, array: MemoryArray, { combine }: ArrayOperation) {
    this.array = array;
    this.#scope = scope;
    this.#combine = combine;
  }

  /** Tells the array from the shader's others. */
  get number(): number {
    return this.#scope.resources.arrays.indexOf(this.array);
  }

  cell(index: string): string {
    return this.#scope.elements.cell(this.array, index);
  }

  vector(index = "at"): string {
    return this.#scope.elements.vectorAround(this.array, index);
  }

  #toElement(word: string): string {
    return this.array.signed ? `i32(${word})` : word;
  }

  #toWord(element: string): string {
    return this.array.signed ? `u32(${element})` : element;
  }

  read(index = "at"): string {
    return this.#scope.elements.load(this.array, this.cell(index));
  }

  write(value: string): string {
    return this.#scope.elements.store(this.array, this.cell("at"), value);
  }

  atomic(name: NativeAtomic, value: string, index = "at"): string {
    return this.#toWord(`${name}(&${this.cell(index)}, ${this.#toElement(value)})`);
  }

  /** Declares `attempt`, and leaves what the word held in `old`. */
  swap(expected: string, updated: string): string {
    const operands = [expected, updated].map((word) => this.#toElement(word)).join(", ");
    return `
      let attempt = atomicCompareExchangeWeak(&${this.cell("at")}, ${operands});
      old = ${this.#toWord("attempt.old_value")};`;
  }

  /** The end of a loop's body that tries to replace `old`, and leaves if it could. */
  trySwap(updated: string): string {
    return `${this.swap("old", updated)}\nif (attempt.exchanged) {\nbreak;\n}`;
  }

  /** Another routine on the same array. */
  call(routine: ArrayRoutine | ArrayOperation, ...args: string[]): string {
    return this.apply(arrayFunction(this.array, typeof routine === "string" ? { routine } : routine), ...args);
  }

  /** Another routine with the same `combine`. */
  delegate(routine: ArrayRoutine, ...args: string[]): string {
    return this.call({ routine, combine: this.#combine }, ...args);
  }

  apply(callee: Callee, ...args: string[]): string {
    return this.#scope.linker.call(callee, ...args);
  }

  /** Passes as many of the arguments as the function takes. */
  combine(...args: string[]): string {
    const callee = this.#combine as Callee;
    return this.apply(callee, ...args.slice(0, callee.parameters.length));
  }

  backOff(failures: string): string {
    return this.apply(intrinsics.back_off, failures);
  }

  /** Makes the next fence wait for a result: see `memory_fence`. */
  observe(result: string): string {
    return this.array.coherent ? `fence_pending |= ${result};` : "";
  }

  /** The lock of the word and of its partner. It is odd while held, and each release counts it up. */
  lock(index = "at"): string {
    return isGlobal(this.array.region)
      ? `global_locks[((${index}) / 2u) % GLOBAL_LOCK_COUNT]`
      : `shared_locks[((${index}) / 2u) % SHARED_LOCK_COUNT]`;
  }

  /**
   * Repeats `attempt` until it sets `done`. An attempt tells `note_holder` whom it has found in its way, so that a thread
   * gives up only on a lock that stays in the same hands.
   */
  retry(attempt: string): string {
    return `
      var done = 0u;
      var wait = LockWait();
      while ((done == 0u) & ${IS_PATIENT}) {
        ${attempt}
      }
      if (done == 0u) {
        report_lock_timeout();
      }
      ${this.observe("done")}`;
  }

  /**
   * An attempt to run `update`, which finds the word's index in `low` and leaves what its exchanges gave in `stored`.
   * The lock is taken and released within the attempt, so no lane spins while another of its subgroup holds it. The exit
   * from the loop depends on the release, so that no compiler moves the branch behind the loop.
   */
  tryLock(update: string): string {
    return `
      let held = atomicOr(&${this.lock()}, 1u + ${this.backOff("wait.attempts")});
      wait = note_holder(wait, held);
      if ((held & 1u) == 0u) {
        let low = at + ${after("held")};
        ${update}
        done = atomicAdd(&${this.lock()}, 1u + ${after("stored")});
      }`;
  }

  /** Replaces the word with `updated`, an expression in `old`, which it declares. `unlocked` does so with no lock. */
  replace(updated: string, unlocked: () => string): string {
    if (!this.array.locked) return `${unlocked()}\n${this.observe("old")}`;
    // A compare-and-swap that fails must store nothing, or it could undo a plain store that releases a lock.
    const update = `
      old = ${this.read("low")};
      let updated = ${updated};
      var stored = old;
      if (updated != old) {
        stored = ${this.atomic("atomicExchange", "updated", "low")};
      }`;
    return `var old = 0u;${this.retry(this.tryLock(update))}`;
  }
}
