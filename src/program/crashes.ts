/** Says in plain words how host code went wrong. */

/** What a shell shows for a process that a signal ended. */
export const CrashStatus = { illegal: 132, abort: 134, arithmetic: 136, badAddress: 139 } as const;

const SHOWN_FRAMES = 6;
/** The libraries' own way to an abort, which tells nothing of its cause. */
const REPORTING_FRAME = /^(abort|__abort_message|__assert_fail|_start)$|terminate/;

/** Ends the program. Like any error, it notes the calls that led to it. */
export class Crash extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const STACK_OVERFLOW =
  "the host's stack overflowed; bound the recursion, or move large local arrays to the heap";

/** Engines word their traps differently. */
const traps: readonly (readonly [pattern: RegExp, cause: string, status: number])[] = [
  [/call stack|too much recursion/i, STACK_OVERFLOW, CrashStatus.badAddress],
  [/(divide|division|remainder) by zero/i, "the host divided an integer by zero", CrashStatus.arithmetic],
  [/unrepresentable|integer overflow/i, "an integer division overflowed on the host", CrashStatus.arithmetic],
  [
    /signature|null function|indirect|table index/i,
    "the host called through a bad function pointer",
    CrashStatus.badAddress,
  ],
  [/out of bounds/i, "the host used an address outside its memory", CrashStatus.badAddress],
  [/unreachable/i, "the host reached a trap, or code whose behaviour C++ leaves undefined", CrashStatus.illegal],
];

/** The program's functions in an error's stack, innermost first. */
function framesOf({ stack = "" }: Error): string[] {
  const names = stack.split("\n").flatMap((line) => {
    // V8's form, then that of Firefox and Safari.
    const name = /^\s*at (.+) \(wasm:/.exec(line)?.[1] ?? /^(.+?)@.*wasm-function/.exec(line)?.[1];
    return name && !name.startsWith("wasm-function") ? [name.replace(/^(__original_main|__main_\w+)$/, "main")] : [];
  });
  const distinct = names.filter((name, index) => name !== names[index - 1] && !REPORTING_FRAME.test(name));
  return distinct.slice(0, Math.min(SHOWN_FRAMES, distinct.indexOf("main") + 1 || Infinity));
}

/** Gives nothing for an error that is not the program's doing. */
export function describeCrash(error: unknown): { status: number; crash: string } | undefined {
  if (error instanceof WebAssembly.Exception || (error instanceof Crash && error.stack?.includes("std::terminate"))) {
    return {
      status: CrashStatus.abort,
      crash: "the program crashed: nothing caught a C++ exception, or it called std::terminate",
    };
  }
  if (!(error instanceof Error)) return undefined;
  const isTrap = error instanceof WebAssembly.RuntimeError || traps[0][0].test(error.message);
  if (!isTrap && !(error instanceof Crash)) return undefined;
  const [, cause = error.message, status = (error as Crash).status ?? CrashStatus.illegal] =
    (isTrap && traps.find(([pattern]) => pattern.test(error.message))) || [];
  const frames = framesOf(error).map((name) => `\n  in ${name}`);
  return { status, crash: `the program crashed: ${cause}${frames.join("")}` };
}
