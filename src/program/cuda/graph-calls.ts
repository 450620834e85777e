/** Capturing, building and launching graphs. */
import type { Blocking } from "../channel.ts";
import { arrayOf, int, pointer, sizeOf, sizeT, struct, unsigned } from "../structs.ts";
import { check } from "./errors.ts";
import { Graph, type GraphNode, NodeType, type Work, workOfAll } from "./graph.ts";
import { Handles } from "./handles.ts";
import { dim3, launchWork } from "./launch-calls.ts";
import type { Calls, Cuda } from "./state.ts";
import { hostWork } from "./stream-calls.ts";
import { copy3dWork, linear, pitched } from "./transfer-calls.ts";
import { copyWork, fillWork } from "./transfers.ts";

const kernelParameters = struct({
  kernel: pointer,
  grid: dim3,
  block: dim3,
  shared: unsigned,
  args: pointer,
  extra: pointer,
});
const fillParameters = struct({
  to: pointer,
  pitch: sizeT,
  value: unsigned,
  size: unsigned,
  width: sizeT,
  height: sizeT,
});
const hostParameters = struct({ callback: pointer, data: pointer });
const updateOutcome = struct({ result: int, node: pointer, from: pointer });
/** As in `cudaGraphExecUpdateResult` and `cudaStreamCaptureStatus`. */
const Update = { success: 0, topologyChanged: 2, typeChanged: 3 } as const;
const CaptureStatus = { none: 0, active: 1, invalidated: 2 } as const;
const RELAXED = 2;
const DEVICE_LAUNCH = 4n;

/** The order of a schedule, with each node's edges as positions in it. */
function topologyOf(schedule: Map<GraphNode, Work>): string {
  const positions = new Map([...schedule.keys()].map((node, index) => [node, index]));
  return JSON.stringify([...schedule.keys()].map(({ after }) => [...after].map((node) => positions.get(node))));
}

export function graphCalls(cuda: Cuda): Calls {
  const graphs = new Handles<Graph>("InvalidValue");
  const nodes = new Handles<GraphNode>("InvalidValue");
  const executables = new Handles<Map<GraphNode, Work>>("InvalidValue");
  const known = new WeakMap<object, bigint>();

  /** The same handle for the same object, however the program comes by it. */
  function handleOf<T extends object>(handles: Handles<T>, object: T): bigint {
    if (!known.has(object)) known.set(object, handles.add(object));
    return known.get(object) as bigint;
  }

  function* takeNodes(graph: Graph, list: bigint, count: bigint): Blocking<GraphNode[]> {
    const handles = count > 0 ? yield* cuda.take(arrayOf(pointer, sizeOf(count)), list) : [];
    const found = handles.map((handle) => nodes.get(handle));
    check(found.every((node) => graph.nodes.includes(node)));
    return found;
  }

  /** Gives as many of each list as there is room for, and then their number; with no room, only how many there are. */
  function* giveNodes(count: bigint, ...lists: (readonly [result: bigint, nodes: readonly GraphNode[]])[]): Blocking {
    const room = yield* cuda.take(sizeT, count);
    const [[first, { length }]] = lists;
    for (const [result, list] of first === 0n ? [] : lists) {
      const handles = Array.from({ length: room }, (_, index) => (list[index] ? handleOf(nodes, list[index]) : 0n));
      yield* cuda.give(arrayOf(pointer, room), result, handles);
    }
    yield* cuda.give(sizeT, count, first === 0n ? length : Math.min(room, length));
  }

  /** A call that takes a new node's handle, graph and dependencies, and then what `describe` takes. */
  const addNode = (describe: (...args: never[]) => Work | Blocking<Work>) =>
    function* (result: bigint, handle: bigint, after: bigint, count: bigint, ...args: never[]): Blocking {
      const graph = graphs.get(handle);
      const dependencies = yield* takeNodes(graph, after, count);
      const described = describe(...args);
      const node = graph.add("issue" in described ? described : yield* described, dependencies);
      yield* cuda.give(pointer, result, handleOf(nodes, node));
    };

  function* kernelWork(parameters: bigint): Blocking<Work> {
    const { kernel, grid, block, shared, args, extra } = yield* cuda.take(kernelParameters, parameters);
    check(extra === 0n, "NotSupported");
    return yield* launchWork(cuda, kernel, { grid, block, shared, cooperative: false }, args);
  }

  function* instantiate(result: bigint, graph: bigint, flags: bigint): Blocking {
    check(!(flags & DEVICE_LAUNCH), "NotSupported");
    yield* cuda.give(pointer, result, executables.add(graphs.get(graph).schedule()));
  }

  function* giveStatus(stream: bigint, result: bigint): Blocking {
    const { capture } = cuda.state.streams.find(stream);
    yield* cuda.give(int, result, CaptureStatus[capture ? (capture.isInvalid ? "invalidated" : "active") : "none"]);
  }

  return {
    cudaStreamBeginCapture: (stream: bigint, mode: number) =>
      cuda.state.streams.beginCapture(cuda.state.streams.find(stream), mode === RELAXED),
    *cudaStreamEndCapture(stream: bigint, result: bigint) {
      const { streams } = cuda.state;
      yield* cuda.offer(pointer, result, 0n);
      yield* cuda.offer(pointer, result, handleOf(graphs, streams.endCapture(streams.find(stream))));
    },
    cudaStreamIsCapturing: giveStatus,
    *cudaStreamGetCaptureInfo(stream: bigint, status: bigint, id: bigint, graph: bigint, after: bigint) {
      const { capture } = cuda.state.streams.find(stream);
      check(after === 0n, "NotSupported");
      yield* giveStatus(stream, status);
      for (const result of capture ? [id, graph] : [])
        yield* cuda.offer(pointer, result, handleOf(graphs, capture?.graph as Graph));
    },

    cudaGraphCreate: (result: bigint) => cuda.give(pointer, result, graphs.add(new Graph())),
    cudaGraphClone: (result: bigint, graph: bigint) =>
      cuda.give(pointer, result, graphs.add(graphs.get(graph).clone())),
    cudaGraphDestroy(graph: bigint) {
      for (const node of graphs.take(graph).nodes) if (known.has(node)) nodes.take(handleOf(nodes, node));
    },
    cudaGraphGetNodes: (graph: bigint, result: bigint, count: bigint) =>
      giveNodes(count, [result, graphs.get(graph).nodes]),
    cudaGraphGetRootNodes: (graph: bigint, result: bigint, count: bigint) =>
      giveNodes(count, [result, graphs.get(graph).nodes.filter(({ after }) => after.size === 0)]),
    *cudaGraphGetEdges(graph: bigint, from: bigint, to: bigint, count: bigint) {
      const edges = graphs.get(graph).nodes.flatMap((node) => [...node.after].map((earlier) => [earlier, node]));
      yield* giveNodes(count, [from, edges.map(([earlier]) => earlier)], [to, edges.map(([, later]) => later)]);
    },
    cudaGraphNodeGetType: (node: bigint, result: bigint) => cuda.give(int, result, nodes.get(node).work.type),
    *cudaGraphAddDependencies(handle: bigint, from: bigint, to: bigint, count: bigint) {
      const earlier = yield* takeNodes(graphs.get(handle), from, count);
      const later = yield* takeNodes(graphs.get(handle), to, count);
      for (const [index, node] of later.entries()) node.after.add(earlier[index]);
    },

    cudaGraphAddEmptyNode: addNode(() => ({ type: NodeType.empty, *issue() {} })),
    cudaGraphAddKernelNode: addNode(kernelWork),
    cudaGraphAddMemcpyNode: addNode((parameters: bigint) => copy3dWork(cuda, parameters)),
    cudaGraphAddMemcpyNode1D: addNode((to: bigint, from: bigint, bytes: bigint, direction: number) =>
      copyWork(cuda, linear(to, bytes), linear(from, bytes), direction),
    ),
    cudaGraphAddMemsetNode: addNode(function* (parameters: bigint) {
      const { to, pitch, value, size, width, height } = yield* cuda.take(fillParameters, parameters);
      check([1, 2, 4].includes(size));
      const rows = { width: width * size, height, depth: 1 };
      const pattern = new Uint8Array(Uint32Array.of(value).buffer).slice(0, size);
      return fillWork(cuda, pitched(to, height > 1 ? pitch : rows.width, rows), pattern);
    }),
    cudaGraphAddHostNode: addNode(function* (parameters: bigint) {
      const { callback, data } = yield* cuda.take(hostParameters, parameters);
      return hostWork(cuda, callback, data);
    }),
    cudaGraphAddChildGraphNode: addNode((child: bigint) => workOfAll(graphs.get(child).schedule())),
    *cudaGraphKernelNodeSetParams(handle: bigint, parameters: bigint) {
      const node = nodes.get(handle);
      check(node.work.type === NodeType.kernel);
      node.work = yield* kernelWork(parameters);
    },

    cudaGraphInstantiate: instantiate,
    cudaGraphInstantiateWithFlags: instantiate,
    *cudaGraphExecKernelNodeSetParams(executable: bigint, handle: bigint, parameters: bigint) {
      const [schedule, node] = [executables.get(executable), nodes.get(handle)];
      check(schedule.get(node)?.type === NodeType.kernel);
      schedule.set(node, yield* kernelWork(parameters));
    },
    *cudaGraphExecUpdate(executable: bigint, graph: bigint, outcome: bigint) {
      const [schedule, updated] = [executables.get(executable), graphs.get(graph).schedule()];
      const works = [...updated.values()];
      const hasSameTypes = [...schedule.values()].every(({ type }, index) => type === works[index]?.type);
      const hasSameEdges = topologyOf(schedule) === topologyOf(updated);
      const result = !hasSameEdges ? Update.topologyChanged : hasSameTypes ? Update.success : Update.typeChanged;
      yield* cuda.offer(updateOutcome, outcome, { result, node: 0n, from: 0n });
      check(result === Update.success, "GraphExecUpdateFailure");
      for (const [index, node] of [...schedule.keys()].entries()) schedule.set(node, works[index]);
    },
    cudaGraphExecDestroy: (executable: bigint) => void executables.take(executable),
    // There is nothing to send ahead.
    cudaGraphUpload: (executable: bigint) => void executables.get(executable),
    cudaGraphLaunch: (executable: bigint, stream: bigint) =>
      cuda.state.streams.submit(stream, workOfAll(executables.get(executable))),
  };
}
