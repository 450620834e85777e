/** Gives launches their status binding, and turns what they leave there into `printf` text and faults. */
import { decodeStatus, STATUS_HEADER_BYTES, type Status, statusBytesUsed } from "../compiler/status.ts";
import { alignUp } from "../ptx/types.ts";
import type { BackendHost, Job, PtxCode } from "../runtime/backend.ts";
import { KernelFault } from "../runtime/errors.ts";
import type { Pools } from "./pools.ts";
import type { Program } from "./program.ts";
import { type Spot, Submission } from "./submission.ts";

/** This much of a log comes back with its launch. More takes a second trip. */
const EAGER_BYTES = 2 ** 14;
/** Launches that log wait while this many logs are unread. */
const MAX_OPEN_LOGS = 32;

const wordsIn = (bytes: Uint8Array): Uint32Array => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);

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
    const report = (status: Status): void => {
      // The dependant of a failure may have run all the same; what it has to say is not to be trusted.
      if (job.hasFailed()) return;
      try {
        if (status.output) this.host.print(status.output);
        if (status.fault) throw faultOf(code, status.fault);
        onClean?.(status);
      } catch (error) {
        job.fail(error);
      }
    };
    if (program.logs) {
      this.#watchLog(submission, program, dispatch, report);
      return;
    }
    let status: Status | undefined;
    const receive = (bytes: Uint8Array): void => {
      status = decodeStatus(wordsIn(bytes), program.shader);
    };
    dispatch(submission.statusSlot(STATUS_HEADER_BYTES, receive));
    submission.afterRun(() => status && report(status));
  }

  #watchLog(
    submission: Submission,
    program: Program,
    dispatch: (status: Spot) => void,
    report: (status: Status) => void,
  ): void {
    const size = this.bindingBytes(program);
    const buffer = this.pools.storage.take(size);
    let words: Uint32Array | undefined;
    const receive = (bytes: Uint8Array): void => {
      words = wordsIn(bytes.slice());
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
        if (words) report(decodeStatus(words, program.shader));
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
