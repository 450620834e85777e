/** What the worker knows of the work that it has sent to the device, and how it waits for it. */
import type { Blocking, Channel } from "../channel.ts";
import { type DeviceBox, linearBox, type Services } from "../protocol.ts";
import { type ErrorName, errorForFault } from "./errors.ts";

/** A read whose data is still to come, and the range of host memory that it will change. */
interface PendingRead {
  readonly start: number;
  readonly end: number;
  deliver(data: Uint8Array): void;
}

/** Beyond these, an asynchronous read waits for the earlier ones. */
const MAX_PENDING_READS = 512;
const MAX_PENDING_BYTES = 2 ** 28;

export const DEFAULT_STREAM = 0;

export const wholeOf = (key: number, offset: number, bytes: number): DeviceBox => ({
  key,
  ...linearBox(offset, bytes),
});

export class DeviceLink {
  /** The error of a kernel's fault, which every call gives until the device is reset. */
  sticky: ErrorName | undefined;
  /** What kernels have printed, and the program's output does not have yet. */
  printed = "";
  /** Commands have been sent since the last wait for all of them. */
  isBusy = false;
  /** Some of those are launches or reads, whose end the host can observe. */
  owesResults = false;
  #reads: PendingRead[] = [];
  #pendingBytes = 0;

  constructor(readonly channel: Channel) {}

  *command<Name extends "launch" | "runAlgorithm" | "write" | "read" | "copy" | "fill" | "record">(
    name: Name,
    ...args: Parameters<Services[Name]>
  ): Blocking {
    this.isBusy = true;
    this.owesResults ||= name === "launch" || name === "runAlgorithm" || name === "read";
    yield* this.channel.send(name, ...args);
  }

  *write(stream: number, to: DeviceBox, data: Uint8Array): Blocking {
    yield* this.command("write", stream, to, this.channel.moving(data));
  }

  *read(stream: number, from: DeviceBox, pending: PendingRead): Blocking {
    if (this.#reads.length >= MAX_PENDING_READS || this.#pendingBytes > MAX_PENDING_BYTES) yield* this.wait();
    this.#reads.push(pending);
    this.#pendingBytes += from.width * from.height * from.depth;
    yield* this.command("read", stream, from);
  }

  /** Waits if a read is still to change this range of host memory. */
  *settle(start: number, end: number): Blocking {
    if (this.#reads.some((read) => read.start < end && start < read.end)) yield* this.wait();
  }

  /** Waits for an event, or else for everything, and delivers the reads that have ended. */
  *wait(event?: number): Blocking {
    if (!this.isBusy) return;
    const { reads, printed, fault } = yield* this.channel.call("wait", event);
    for (const [index, { deliver }] of this.#reads.splice(0, reads.length).entries()) {
      this.#pendingBytes -= reads[index].length;
      deliver(reads[index]);
    }
    this.printed += printed;
    if (fault) this.sticky = errorForFault(fault);
    if (event !== undefined) return;
    this.isBusy = false;
    this.owesResults = false;
    this.#reads = [];
    this.#pendingBytes = 0;
  }
}
