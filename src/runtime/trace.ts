import type { Command } from "./command.ts";

export interface TraceEvent {
  readonly name: string;
  /** `X` is a span; `M` names a track. */
  readonly ph: "X" | "M";
  readonly pid: number;
  readonly tid: number;
  readonly cat?: string;
  /** Microseconds on the clock of `performance.now()`. */
  readonly ts?: number;
  readonly dur?: number;
  readonly args: Readonly<Record<string, string | number>>;
}

/** Chrome's trace format. As JSON, it opens in Perfetto. */
export interface Trace {
  readonly traceEvents: readonly TraceEvent[];
  readonly displayTimeUnit: "ms";
}

const KEPT_COMMANDS = 100_000;

/** The recent commands of a profiling queue. */
export class TraceLog {
  #entries: { readonly command: Command; readonly kind: string }[] = [];

  add(command: Command): void {
    if (this.#entries.length === 2 * KEPT_COMMANDS) this.#entries = this.#entries.slice(KEPT_COMMANDS);
    this.#entries.push({ command, kind: command.hostTask ? "host" : command.operation.kind });
  }

  /** One track for each stream, and one for the batches that held its commands. */
  export(): Trace {
    const tracks = new Map<object | undefined, number>();
    const traceEvents: TraceEvent[] = [];
    const span = (
      lane: { name: string } | undefined,
      name: string,
      cat: string,
      from: number,
      to: number,
      args: TraceEvent["args"],
    ): void => {
      const tid = tracks.get(lane) ?? tracks.size + 1;
      if (!tracks.has(lane))
        traceEvents.push({ name: "thread_name", ph: "M", pid: 1, tid, args: { name: lane?.name ?? "batches" } });
      tracks.set(lane, tid);
      traceEvents.push({ name, cat, ph: "X", pid: 1, tid, ts: 1000 * from, dur: 1000 * (to - from), args });
    };
    const batches = new Map<number, { started: number; ended: number; commands: number }>();
    for (const { command, kind } of this.#entries) {
      const { status, label, lane, queued, submitted, started, ended, submission } = command;
      if (status !== "complete" && status !== "failed") continue;
      span(lane, label, kind, started, ended, { status, queued, submitted, batch: submission });
      if (submission < 0) continue;
      const batch = batches.get(submission) ?? { started, ended, commands: 0 };
      batches.set(submission, {
        started: Math.min(batch.started, started),
        ended: Math.max(batch.ended, ended),
        commands: batch.commands + 1,
      });
    }
    for (const [number, { started, ended, commands }] of batches)
      span(undefined, `batch ${number}`, "batch", started, ended, { commands });
    return { traceEvents, displayTimeUnit: "ms" };
  }
}
