/** Streams, events and host functions. */
import type { Blocking } from "../channel.ts";
import { float, int, pointer } from "../structs.ts";
import { check, codeOf, fail } from "./errors.ts";
import { NodeType, type Work } from "./graph.ts";
import type { Calls, Cuda } from "./state.ts";
import { type CudaEvent, NON_BLOCKING } from "./streams.ts";

const DISABLE_TIMING = 2;
const EVENT_FLAGS = 7;

/** The host has one thread, so it waits for the work before a host function, and then calls it. */
export function hostWork(cuda: Cuda, address: bigint, ...args: (bigint | number)[]): Work {
  check(address !== 0n);
  const callback = cuda.memory.functionAt(address);
  return {
    type: NodeType.host,
    *issue() {
      yield* cuda.synchronize();
      yield* cuda.channel.invoke(callback, ...args);
    },
  };
}

export function streamCalls(cuda: Cuda): Calls {
  const { channel, link } = cuda;

  function* createStream(result: bigint, flags = 0): Blocking {
    check((flags & ~NON_BLOCKING) === 0);
    yield* cuda.give(pointer, result, cuda.state.streams.createStream(flags));
  }

  function* createEvent(result: bigint, flags = 0): Blocking {
    check((flags & ~EVENT_FLAGS) === 0);
    yield* cuda.give(pointer, result, cuda.state.streams.createEvent(flags));
  }

  function* record(handle: bigint, streamHandle: bigint, flags = 0): Blocking {
    const { streams } = cuda.state;
    const [event, stream] = [streams.events.get(handle), streams.use(streamHandle)];
    const { capture } = stream;
    check(flags === 0 || !capture, "NotSupported");
    event.place = capture ? { capture, tails: capture.tails.get(stream) ?? new Set() } : "device";
    if (capture) return;
    yield* link.command("record", event.number);
    // Left in a batch, it would time whatever the host does next.
    channel.flush();
  }

  function eventOnDevice(handle: bigint): CudaEvent {
    const event = cuda.state.streams.events.get(handle);
    check(typeof event.place !== "object", "CapturedEvent");
    return event;
  }

  function* query(event?: number): Blocking {
    check(!link.isBusy || (yield* channel.call("hasEnded", event)), "NotReady");
    yield* cuda.synchronize(event);
  }

  return {
    cudaStreamCreate: createStream,
    cudaStreamCreateWithFlags: createStream,
    // There is one priority, to which CUDA clamps any other.
    cudaStreamCreateWithPriority: createStream,
    cudaStreamDestroy: (handle: bigint) => channel.send("closeStream", cuda.state.streams.streams.take(handle).number),
    cudaStreamGetFlags: (handle: bigint, result: bigint) =>
      cuda.give(int, result, cuda.state.streams.find(handle).flags),
    *cudaStreamGetPriority(handle: bigint, result: bigint) {
      cuda.state.streams.find(handle);
      yield* cuda.give(int, result, 0);
    },
    // Its attributes are hints about caches and scheduling.
    cudaStreamSetAttribute: (handle: bigint) => void cuda.state.streams.find(handle),
    *cudaStreamSynchronize(handle: bigint) {
      cuda.state.streams.awaited(handle);
      yield* cuda.synchronize();
    },
    *cudaStreamQuery(handle: bigint) {
      cuda.state.streams.awaited(handle);
      yield* query();
    },
    cudaStreamWaitEvent(stream: bigint, event: bigint) {
      const { streams } = cuda.state;
      streams.waitForEvent(streams.use(stream), streams.events.get(event));
    },
    cudaLaunchHostFunc: (stream: bigint, callback: bigint, data: bigint) =>
      cuda.state.streams.submit(stream, hostWork(cuda, callback, data)),
    *cudaStreamAddCallback(stream: bigint, callback: bigint, data: bigint, flags: number) {
      check(flags === 0 && callback !== 0n);
      cuda.state.streams.awaited(stream);
      // Unlike a host function, a callback is called after a fault, and is told of it.
      yield* link.wait();
      if (link.sticky) yield* channel.invoke(cuda.memory.functionAt(callback), stream, codeOf(link.sticky), data);
      else yield* hostWork(cuda, callback, stream, 0, data).issue(0);
    },

    cudaEventCreate: createEvent,
    cudaEventCreateWithFlags: createEvent,
    cudaEventDestroy: (handle: bigint) => channel.send("forget", cuda.state.streams.events.take(handle).number),
    cudaEventRecord: record,
    cudaEventRecordWithFlags: record,
    cudaEventSynchronize: (handle: bigint) => cuda.synchronize(eventOnDevice(handle).number),
    cudaEventQuery: (handle: bigint) => query(eventOnDevice(handle).number),
    *cudaEventElapsedTime(result: bigint, ...handles: [start: bigint, end: bigint]) {
      const [start, end] = handles.map(eventOnDevice);
      for (const { place, flags } of [start, end]) if (!place || flags & DISABLE_TIMING) fail("InvalidResourceHandle");
      // CUDA would say that they are not ready. Programs that do not wait rely on a GPU's being done by now.
      yield* cuda.synchronize(start.number);
      yield* cuda.synchronize(end.number);
      yield* cuda.give(float, result, yield* channel.call("elapsed", start.number, end.number));
    },
  };
}
