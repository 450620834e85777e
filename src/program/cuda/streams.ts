/** Streams and events, and their capture into graphs. The device runs all work in the order that it is issued. */
import type { Blocking } from "../channel.ts";
import { DEFAULT_STREAM } from "./device-link.ts";
import { check, type ErrorName, fail } from "./errors.ts";
import { Graph, type GraphNode, type Work } from "./graph.ts";
import { Handles } from "./handles.ts";

export const NON_BLOCKING = 1;
const [LEGACY_HANDLE, PER_THREAD_HANDLE] = [1n, 2n];

export interface Capture {
  readonly graph: Graph;
  readonly origin: CudaStream;
  /** Each stream that takes part, with the nodes that its next one follows. */
  readonly tails: Map<CudaStream, ReadonlySet<GraphNode>>;
  readonly isRelaxed: boolean;
  isInvalid: boolean;
}

export interface CudaStream {
  readonly number: number;
  readonly flags: number;
  capture?: Capture;
}

export interface CudaEvent {
  readonly number: number;
  readonly flags: number;
  /** Where it was last recorded: on the device, or at some nodes of a capture. */
  place?: "device" | { readonly capture: Capture; readonly tails: ReadonlySet<GraphNode> };
}

export class Streams {
  readonly streams = new Handles<CudaStream>();
  readonly events = new Handles<CudaEvent>();
  readonly #legacy: CudaStream = { number: DEFAULT_STREAM, flags: 0 };
  readonly #perThread: CudaStream = { number: DEFAULT_STREAM, flags: 0 };
  readonly #captures = new Set<Capture>();
  #streamCount = 0;
  #eventCount = 0;

  createStream(flags: number): bigint {
    return this.streams.add({ number: ++this.#streamCount, flags });
  }

  createEvent(flags: number): bigint {
    return this.events.add({ number: ++this.#eventCount, flags });
  }

  find(handle: bigint): CudaStream {
    if (handle === 0n || handle === LEGACY_HANDLE) return this.#legacy;
    return handle === PER_THREAD_HANDLE ? this.#perThread : this.streams.get(handle);
  }

  /** A stream that is about to get work. */
  use(handle: bigint): CudaStream {
    const stream = this.find(handle);
    if (stream === this.#legacy) {
      const blocks = ({ tails }: Capture): boolean => [...tails.keys()].some(({ flags }) => !(flags & NON_BLOCKING));
      this.#invalidate(blocks, "StreamCaptureImplicit");
    }
    check(!stream.capture?.isInvalid, "StreamCaptureInvalidated");
    return stream;
  }

  /** A stream that the host is about to wait for, or to ask about. */
  awaited(handle: bigint): CudaStream {
    const stream = this.use(handle);
    this.#invalidate((capture) => capture === stream.capture, "StreamCaptureUnsupported");
    return stream;
  }

  /** For the calls that CUDA forbids during a capture: those that wait for the device, or that might. */
  checkNoCapture(allowsRelaxed: boolean): void {
    this.#invalidate(({ isRelaxed }) => !(allowsRelaxed && isRelaxed), "StreamCaptureUnsupported");
  }

  *submit(handle: bigint, work: Work): Blocking {
    const stream = this.use(handle);
    const { capture } = stream;
    if (capture) capture.tails.set(stream, new Set([capture.graph.add(work, capture.tails.get(stream) ?? [])]));
    else yield* work.issue(stream.number);
  }

  waitForEvent(stream: CudaStream, { place }: CudaEvent): void {
    if (place === undefined) return;
    if (place === "device") {
      this.#invalidate((capture) => capture === stream.capture, "StreamCaptureIsolation");
      return;
    }
    const { capture, tails } = place;
    check(this.#captures.has(capture));
    this.#invalidate((each) => each === stream.capture && each !== capture, "StreamCaptureMerge");
    this.#invalidate((each) => each === capture && stream === this.#legacy, "StreamCaptureImplicit");
    stream.capture = capture;
    capture.tails.set(stream, new Set([...(capture.tails.get(stream) ?? []), ...tails]));
  }

  beginCapture(origin: CudaStream, isRelaxed: boolean): void {
    check(origin !== this.#legacy, "StreamCaptureUnsupported");
    check(!origin.capture, "IllegalState");
    origin.capture = { graph: new Graph(), origin, tails: new Map([[origin, new Set()]]), isRelaxed, isInvalid: false };
    this.#captures.add(origin.capture);
  }

  endCapture(stream: CudaStream): Graph {
    const capture = stream.capture ?? fail("IllegalState");
    check(capture.origin === stream, "StreamCaptureUnmatched");
    this.#captures.delete(capture);
    for (const each of capture.tails.keys()) each.capture = undefined;
    check(!capture.isInvalid, "StreamCaptureInvalidated");
    const isJoined = capture.graph.leaves().every((leaf) => capture.tails.get(stream)?.has(leaf));
    check(isJoined, "StreamCaptureUnjoined");
    return capture.graph;
  }

  #invalidate(isBroken: (capture: Capture) => boolean, error: ErrorName): void {
    if (this.#captures.size === 0) return;
    const broken = [...this.#captures].filter(isBroken);
    for (const capture of broken) capture.isInvalid = true;
    check(broken.length === 0, error);
  }
}
