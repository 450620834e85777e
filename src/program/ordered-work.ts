import type { CommandTarget } from "../runtime/command-target.ts";
import type { Context } from "../runtime/context.ts";
import type { CommandOptions, DeviceEvent } from "../runtime/event.ts";
import type { Queue, Stream } from "../runtime/queue.ts";

/** An idle device would wait for a whole batch to be encoded, so work is also submitted after this many commands. */
const EARLY_SUBMISSION = 16;

/**
 * Puts a program's commands on a stream for each of its CUDA streams, each command after the one before. A stream can
 * wait only for what was issued earlier, so the order of issue satisfies every rule of CUDA's, those of the default
 * stream too. WebGPU would not run two streams at once in any case.
 */
export class OrderedWork {
  last: DeviceEvent | undefined;
  readonly #streams = new Map<number, Stream>();
  /** For the markers of CUDA events, which need times. */
  readonly #clock: Queue;
  #sinceWait = 0;
  #lastTarget: CommandTarget | undefined;

  constructor(
    context: Context,
    private readonly queue: Queue,
  ) {
    this.#clock = context.createQueue({ profiling: true, label: "events" });
  }

  enqueue(stream: number, command: (target: CommandTarget, options: CommandOptions) => DeviceEvent): DeviceEvent {
    const target = this.#stream(stream);
    const event = this.#follow(target, command);
    if (++this.#sinceWait === EARLY_SUBMISSION) target.flush();
    return event;
  }

  /** The program has waited for the device, which may now be idle. */
  noteWait(): void {
    this.#sinceWait = 0;
  }

  mark(): DeviceEvent {
    return this.#follow(this.#clock, (clock, options) => clock.marker(options));
  }

  closeStream(stream: number): void {
    this.#streams.get(stream)?.dispose();
    this.#streams.delete(stream);
  }

  /** Later commands no longer follow the earlier ones, nor fail with them. */
  restart(): void {
    for (const stream of [...this.#streams.keys()]) this.closeStream(stream);
    this.last = undefined;
  }

  dispose(): void {
    this.restart();
    this.#clock.dispose();
  }

  #follow(
    target: CommandTarget,
    command: (target: CommandTarget, options: CommandOptions) => DeviceEvent,
  ): DeviceEvent {
    this.last = command(target, this.last && target !== this.#lastTarget ? { waitFor: [this.last] } : {});
    this.#lastTarget = target;
    return this.last;
  }

  #stream(number: number): Stream {
    const stream =
      this.#streams.get(number) ?? this.queue.createStream({ label: number ? `stream ${number}` : "default stream" });
    this.#streams.set(number, stream);
    return stream;
  }
}
