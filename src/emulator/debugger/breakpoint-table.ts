import { UsageError } from "../../runtime/errors.ts";
import { firstLane } from "../machine/lanes.ts";
import type { Region } from "../machine/memory.ts";
import type { Executable, Op, Warp } from "../machine/state.ts";
import type { AssignmentLog } from "./assignments.ts";
import {
  type Breakpoint,
  type BreakpointFilter,
  type CodeLocation,
  isAt,
  isTouched,
  lanesMatching,
} from "./breakpoints.ts";
import { type ParsedExpression, parseExpression } from "./expression.ts";
import { checkCondition, lineWithCode } from "./placement.ts";
import { Thread } from "./thread.ts";

interface Row {
  readonly breakpoint: Breakpoint & { line: number | undefined };
  readonly condition: ParsedExpression | undefined;
  /** Where it is in the present launch. Undefined for a watchpoint. */
  code: CodeLocation | undefined;
}

export interface Hit {
  readonly breakpoint: Breakpoint;
  readonly lane: number;
  readonly conditionError?: string;
}

/** Whether the condition holds, or why that is not known. */
function test(condition: ParsedExpression, thread: Thread): boolean | string {
  try {
    const result = thread.sourceFrames()[0].test(condition);
    return typeof result === "string" ? `"${condition.text}" has no value: ${result}` : result;
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

/** A condition that cannot be evaluated stops the thread, since passing over it would hide what was asked for. */
function hitOf({ breakpoint, condition }: Row, warp: Warp, mask: number, log: AssignmentLog): Hit | undefined {
  for (let rest = lanesMatching(warp, mask, breakpoint.filter); rest !== 0; rest &= rest - 1) {
    const lane = firstLane(rest);
    const result = !condition || test(condition, new Thread(warp, lane, log, warp.op));
    if (result !== false) return { breakpoint, lane, conditionError: result === true ? undefined : result };
  }
  return undefined;
}

/** A debugger's breakpoints and watchpoints. */
export class BreakpointTable {
  #rows: Row[] = [];
  #made = 0;
  #executable: Executable | undefined;

  get breakpoints(): Breakpoint[] {
    return this.#rows.map(({ breakpoint }) => breakpoint);
  }

  add(at: Breakpoint["at"], filter: BreakpointFilter): Breakpoint {
    const condition = filter.condition === undefined ? undefined : parseExpression(filter.condition);
    const row: Row = { breakpoint: { id: this.#made + 1, at, filter, line: undefined }, condition, code: undefined };
    this.#place(row);
    if (condition && row.code && this.#executable) checkCondition(this.#executable, row.code, condition);
    this.#made++;
    this.#rows.push(row);
    return row.breakpoint;
  }

  remove(breakpoint: Breakpoint): void {
    this.#rows = this.#rows.filter((row) => row.breakpoint !== breakpoint);
  }

  /** A launch has begun or, with no executable, ended. */
  load(executable: Executable | undefined): void {
    this.#executable = executable;
    for (const row of this.#rows) this.#place(row);
  }

  #place(row: Row): void {
    const { at } = row.breakpoint;
    if ("space" in at || !this.#executable) return;
    row.code = "line" in at ? lineWithCode(this.#executable.linked, at) : at;
    if (row.code && "line" in row.code) row.breakpoint.line = row.code.line;
  }

  /** The first breakpoint that stops one of `lanes` before `op`. */
  before(warp: Warp, op: Op, lanes: number, log: AssignmentLog): Hit | undefined {
    for (const row of this.#rows) {
      const hit = row.code && isAt(row.code, op) ? hitOf(row, warp, lanes, log) : undefined;
      if (hit) return hit;
    }
    return undefined;
  }

  /** The first watchpoint that the lane's access sets off. */
  after(
    warp: Warp,
    lane: number,
    access: [region: Region, offset: number, size: number, flags: number],
    log: AssignmentLog,
  ): Hit | undefined {
    for (const row of this.#rows) {
      const { at } = row.breakpoint;
      const hit = "space" in at && isTouched(at, ...access) ? hitOf(row, warp, 1 << lane, log) : undefined;
      if (hit) return hit;
    }
    return undefined;
  }
}
