/** Gives launches their status binding, and turns what they leave there into `printf` text and faults. */
import { decodeStatus, STATUS_HEADER_BYTES, type Status, statusBytesUsed } from "../compiler/status.ts";
import { alignUp } from "../ptx/types.ts";
import type { BackendHost, Job, PtxCode } from "../runtime/backend.ts";
import { KernelFault } from "../runtime/errors.ts";
import type { CompiledShader } from "./compiled-shader.ts";
import type { PendingStatus } from "./gates.ts";
import type { Pools } from "./pools.ts";
import { type BufferOffset, Submission } from "./submission.ts";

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

  bindingBytes({ logs }: CompiledShader): number {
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
    compiled: CompiledShader,
    code: PtxCode,
    job: Job,
    dispatch: (status: BufferOffset) => void,
    onClean?: (status: Status) => void,
  ): void {
    const { gates } = this.pools;
    let pending: PendingStatus | undefined;
    const run = (status: BufferOffset): void => {
      dispatch(status);
      pending = gates.dependOn(status);
    };
    const report = (words: Uint32Array | undefined): void => {
      try {
        if (!words || job.hasFailed()) return;
        const status = decodeStatus(words, compiled.shader);
        if (status.output) this.host.print(status.output);
        if (status.fault) throw faultOf(code, status.fault);
        onClean?.(status);
      } catch (error) {
        job.fail(error);
        gates.spreadFault();
      } finally {
        if (pending) pending.isRead = true;
      }
    };
    if (compiled.logs) {
      this.#watchLog(submission, compiled, run, report);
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
    compiled: CompiledShader,
    dispatch: (status: BufferOffset) => void,
    report: (words: Uint32Array | undefined) => void,
  ): void {
    const size = this.bindingBytes(compiled);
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
