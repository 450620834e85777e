import { ownSource, type ThreadFault } from "../machine/faults.ts";
import type { Op } from "../machine/state.ts";
import type { ReportKind } from "../reports.ts";

const lines = new WeakMap<Op, string>();

function lineOf(op: Op): string {
  const known = lines.get(op);
  if (known) return known;
  const source = ownSource(op.statement.source);
  const line = source ? `${source.file}:${source.line}` : `${op.owner.name} ${op.pc}`;
  lines.set(op, line);
  return line;
}

/** Passes on one report of a kind for each source line, or pair of lines, however many threads make the mistake. */
export class Reporter {
  readonly #deliver: (found: ThreadFault) => void;
  readonly #seen = new Set<string>();

  constructor(deliver: (found: ThreadFault) => void) {
    this.#deliver = deliver;
  }

  static keyOf(kind: ReportKind, op: Op, other: Op = op): string {
    return [kind, ...[lineOf(op), lineOf(other)].sort()].join("\n");
  }

  hasSeen(key: string): boolean {
    return this.#seen.has(key);
  }

  /** `build` runs only for a key that is new. */
  report(key: string, build: () => ThreadFault): void {
    if (this.hasSeen(key)) return;
    this.#seen.add(key);
    this.#deliver(build());
  }
}
