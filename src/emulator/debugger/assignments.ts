/**
 * Follows the variables that live in registers.
 *
 * DWARF says which register holds a variable over a stretch of the text, as if the code ran from top to bottom. After a
 * branch that is often wrong: below `if (c) x = 1;` it names the register of the 1, whichever way the thread went. What
 * does hold is that the variable takes the register's value at the start of the stretch. So each thread's variables are
 * recorded as it passes those places.
 */
import type { Register } from "../../ptx/ast.ts";
import type { SourceScope, SourceVariable } from "../../ptx/debug-info/debug-info.ts";
import type { Home } from "../../ptx/debug-info/variable-locations.ts";
import { bitsOf } from "../../ptx/types.ts";
import { HIGH, wordsOf } from "../instructions/layout.ts";
import { WARP_SIZE } from "../machine/lanes.ts";
import { resultsOf } from "../machine/register-use.ts";
import type { Block, Frame, Routine, Warp } from "../machine/state.ts";
import { StackVariables } from "./stack-variables.ts";
import { type FunctionSymbols, symbolsOf } from "./symbols.ts";

/** Bits come with the register that they were in, if any. */
export type RecordedHome = Exclude<Home, { kind: "register" }> & { readonly register?: Register };

/** A home that needs no recording, the register to record, or nothing for a variable that has come into scope anew. */
type Source =
  Exclude<Home, { kind: "register" }> | { readonly kind: "register"; readonly register: Register } | undefined;

interface Assignment {
  readonly variable: SourceVariable;
  readonly source: Source;
}

/** For each PC, the assignments that have happened once a thread is about to execute it. */
function findAssignments(symbols: FunctionSymbols): Assignment[][] {
  const { statements = [], registers = [] } = symbols.definition.body ?? {};
  // A name that an inner block of the PTX declares again is the outermost one's, which was used first.
  const byName = new Map([...registers].reverse().map((register) => [register.name, register]));
  const writes = registers.map((): number[] => []);
  statements.forEach((statement, pc) => {
    for (const { index } of resultsOf(statement)) writes[index].push(pc);
  });
  const table: Assignment[][] = [];
  const add = (pc: number, variable: SourceVariable, source: Source): void => {
    table[pc] ??= [];
    table[pc].push({ variable, source });
  };
  const addStretch = (variable: SourceVariable, home: Home, start: number | undefined, end: number): void => {
    const register = home.kind === "register" ? byName.get(home.name) : undefined;
    const fits = register && (register.type === "pred" || bitsOf(register.type) >= 8 * variable.type.size);
    const written = fits ? writes[register.index] : [];
    const source: Source = fits
      ? { kind: "register", register }
      : home.kind === "register"
        ? { kind: "unknown" }
        : home;
    // A compiler may name a register ahead of the instruction that fills it.
    const isEarly = fits && !(written[0] < (start ?? Infinity)) && !symbols.definition.parameters.includes(register);
    if (start !== undefined || !fits || isEarly) add(start ?? 0, variable, isEarly ? { kind: "unknown" } : source);
    else if (written.length === 0) add(0, variable, source);
    for (const pc of written) if (pc >= (start ?? 0) && pc < end) add(pc + 1, variable, source);
  };
  const visit = (scope: SourceScope): void => {
    const entry = symbols.pcOf(scope.ranges[0]?.from);
    for (const variable of scope.variables) {
      const { location } = variable;
      if (location.kind === "register") {
        const first = writes[byName.get(location.name)?.index ?? -1]?.[0];
        if (entry !== undefined && entry <= first) add(entry, variable, undefined);
        addStretch(variable, location, undefined, Infinity);
      }
      for (const { from, to, home } of location.kind === "list" ? location.homes : []) {
        const [start, end] = [symbols.pcOf(from), symbols.pcOf(to)];
        if (start === undefined || end === undefined) continue;
        addStretch(variable, home, start, end);
        if (end < statements.length) add(end, variable, { kind: "unknown" });
      }
    }
    scope.children.forEach(visit);
  };
  if (symbols.scope) visit(symbols.scope);
  return table;
}

/** Each lane's latest assignment of a variable, and the words of the register at that time. */
interface Recorded {
  readonly sources: Source[];
  readonly words: Int32Array;
}

const MOST_WORDS = 4;

/** The values of one launch's variables. */
export class AssignmentLog {
  readonly onStack = new StackVariables();
  readonly #tables = new Map<Routine, readonly Assignment[][]>();
  readonly #warps = new Map<Warp, WeakMap<Frame, Map<SourceVariable, Recorded>>>();

  blockStarted({ warps }: Block): void {
    for (const warp of warps) this.#warps.set(warp, new WeakMap());
  }

  /** `lanes` are about to execute the instruction at `pc`. Saying so twice does no harm. */
  reached(warp: Warp, frame: Frame, pc: number, lanes: number): void {
    const { routine } = frame;
    if (pc === 0 && routine.ops[0].basicBlock.predecessors.length === 0) this.onStack.entered(warp, routine, lanes);
    if (!this.#tables.has(routine))
      this.#tables.set(routine, findAssignments(symbolsOf(warp.grid.executable.linked.module, routine.definition)));
    const assignments = this.#tables.get(routine)?.[pc];
    if (!assignments) return;
    const frames = this.#warps.get(warp);
    const variables = frames?.get(frame) ?? new Map<SourceVariable, Recorded>();
    frames?.set(frame, variables);
    const bank = warp.bankOf(routine).words;
    for (const { variable, source } of assignments) {
      const recorded = variables.get(variable) ?? { sources: [], words: new Int32Array(MOST_WORDS * WARP_SIZE) };
      variables.set(variable, recorded);
      for (let lane = 0; lane < WARP_SIZE; lane++) if ((lanes >> lane) & 1) recorded.sources[lane] = source;
      if (source?.kind === "register") copyLanes(recorded.words, bank, routine, source.register, lanes);
    }
  }

  /** Undefined if the thread has not assigned it. */
  homeOf(warp: Warp, frame: Frame, lane: number, variable: SourceVariable): RecordedHome | undefined {
    const recorded = this.#warps.get(warp)?.get(frame)?.get(variable);
    const source = recorded?.sources[lane];
    if (source?.kind !== "register") return source;
    let bits = 0n;
    for (let word = wordsOf(source.register.type) - 1; word >= 0; word--)
      bits = (bits << 32n) | BigInt((recorded?.words[word * HIGH + lane] ?? 0) >>> 0);
    return { kind: "constant", bits, register: source.register };
  }
}

function copyLanes(
  to: Int32Array,
  bank: Int32Array,
  { columns }: Routine,
  { type, index }: Register,
  lanes: number,
): void {
  const column = columns[index];
  for (let at = 0, end = wordsOf(type) * HIGH; at < end; at++) {
    if ((lanes >> at) & 1) to[at] = type === "pred" ? (bank[column] >> at) & 1 : bank[column + at];
  }
}
