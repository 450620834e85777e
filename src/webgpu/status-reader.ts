/** Gives launches their status binding, and turns what they leave there into `printf` text and faults. */
import { decodeStatus, STATUS_HEADER_BYTES, type Status, statusBytesUsed } from "../compiler/status.ts";
import { alignUp } from "../ptx/types.ts";
import type { BackendHost, Job, PtxCode } from "../runtime/backend.ts";
import { KernelFault } from "../runtime/errors.ts";
import type { Suspect } from "./gates.ts";
import type { Pools } from "./pools.ts";
import type { Program } from "./program.ts";
import { type Spot, Submission } from "./submission.ts";

/** This much of a log comes back with its launch. More takes a second trip. */
const EAGER_BYTES = 2 ** 14;
/** Launches that log wait while this many logs are unread. */
const MAX_OPEN_LOGS = 32;

export class StatusReader {
  #openLogs = 0;
  #room: { readonly promise: Promise<void>; readonly resolve: () => void } | undefined;

  constructor(
    private readonly pools: Pools,
    private readonly host: BackendHost,
  ) {}

  bindingBytes({ logs }: Program): number {
    return STATUS_HEADER_BYTES + (logs ? alignUp(this.host.settings.logBytes, 4) : 0);
  }

  /** What a launch that logs must wait for. */
  obstacle(): Promise<void> | undefined {
    if (this.#openLogs < MAX_OPEN_LOGS) return undefined;
    if (!this.#room) {
      let resolve = (): void => {};
      const promise = new Promise<void>((done) => {
        resolve = done;
      });
      this.#room = { promise, resolve };
    }
    return this.#room.promise;
  }

  /** Has `dispatch` encode a launch with a fresh status. `onClean` hears of one that ended without a fault. */
  watch(
    submission: Submission,
    program: Program,
    code: PtxCode,
    job: Job,
    dispatch: (status: Spot) => void,
    onClean?: (status: Status) => void,
  ): void {
    const { gates } = this.pools;
    let suspect: Suspect | undefined;
    const run = (spot: Spot): void => {
      dispatch(spot);
      suspect = gates.suspect(spot);
    };
    const report = (words: Uint32Array | undefined): void => {
      try {
        if (!words || job.hasFailed()) return;
        const status = decodeStatus(words, program.shader);
        if (status.output) this.host.print(status.output);
        if (status.fault) throw faultOf(code, status.fault);
        onClean?.(status);
      } catch (error) {
        job.fail(error);
        gates.spreadFault();
      } finally {
        if (suspect) suspect.isRead = true;
      }
    };
    if (program.logs) {
      this.#watchLog(submission, program, run, report);
      return;
    }
    let header: Uint32Array | undefined;
    submission.afterRun(() => report(header));
    run(
      submission.statusSlot(STATUS_HEADER_BYTES, (words) => {
        header = words;
      }),
    );
  }

  #watchLog(
    submission: Submission,
    program: Program,
    dispatch: (status: Spot) => void,
    report: (words: Uint32Array | undefined) => void,
  ): void {
    const size = this.bindingBytes(program);
    const buffer = this.pools.storage.take(size);
    let words: Uint32Array | undefined;
    const receive = (bytes: Uint8Array): void => {
      words = new Uint32Array(bytes.slice().buffer);
    };
    this.#openLogs++;
    submission.afterRun(async () => {
      try {
        const used = words ? Math.min(size, statusBytesUsed(words)) : 0;
        if (used > EAGER_BYTES) {
          const rest = new Submission(this.pools);
          rest.readBack(buffer, 0, used, receive);
          rest.close();
          await rest.collect();
        }
        report(words);
      } finally {
        this.#closeLog(buffer);
      }
    });
    submission.encoder.clearBuffer(buffer, 0, STATUS_HEADER_BYTES);
    dispatch({ buffer, offset: 0 });
    submission.readBack(buffer, 0, Math.min(size, EAGER_BYTES), receive);
  }

  #closeLog(buffer: GPUBuffer): void {
    this.pools.storage.give(buffer);
    if (--this.#openLogs >= MAX_OPEN_LOGS) return;
    this.#room?.resolve();
    this.#room = undefined;
  }
}

function faultOf(
  { module, entry }: PtxCode,
  { site, message, block, thread }: NonNullable<Status["fault"]>,
): KernelFault {
  const { kind, span, source } = site;
  return new KernelFault({ kind, message, kernel: entry.name, block, thread, file: module.file, span, source });
}
