import {
  type ArrayType,
  type Context,
  type DeviceArray,
  type PtxSource,
  type Trace,
  type TypedArray,
  UsageError,
} from "../index.ts";
import {
  ALONE,
  checkUsable,
  type DeviceValues,
  footprintsOf,
  type HostValues,
  type Signature,
  signatureOf,
  type TaskArguments,
  valuesOf,
} from "./arguments.ts";
import { CommandList, commandsOf, type TaskStream } from "./commands.ts";
import { CudaKernel, loadKernel } from "./cuda/kernel.ts";
import { cudaLaunch, cudaLoop } from "./cuda/work.ts";
import { asyncDisposeKey, LogicalData, Token } from "./data.ts";
import { Execution } from "./execution.ts";
import { Loop, runOnHost } from "./loops.ts";
import { interpret, type Mapping } from "./mapping.ts";
import { DataOwner } from "./owner.ts";
import { type Grid, gridOf, type Place } from "./places.ts";
import { bytesOf } from "./plain-data.ts";
import type { Policy } from "./policy.ts";
import { RecordingSubmitter } from "./recording.ts";
import { Repeats } from "./repeats.ts";
import { Sequencer } from "./sequencer.ts";
import { type Box, domainOf, type Shape } from "./shape.ts";
import { type Order, Step } from "./step.ts";
import { type Statistics, Submitter } from "./submitter.ts";
import type { Task } from "./task.ts";
import { type TaskNode, toDot } from "./task-graph.ts";
import { wgslLaunch } from "./wgsl/launch.ts";
import { wgslLoop } from "./wgsl/loop.ts";

export interface TaskContextOptions {
  /** Holds tasks back until a `flush`, `fence`, `wait` or `finalize`, and runs them as graphs. */
  readonly recorded?: boolean;
  /** Times the commands, for `trace`. */
  readonly profiling?: boolean;
}

export interface DataOptions {
  /** Its name in messages and in the task graph. */
  readonly label?: string;
}

export interface TaskOptions {
  /** Its name in messages, traces and the task graph. */
  readonly label?: string;
  /** By default, the task context's. */
  readonly place?: Place;
  /** Events and promises from outside the task context. The task runs after them, and fails if one does. */
  readonly waitFor?: readonly PromiseLike<unknown>[];
}

export interface LaunchTaskOptions extends TaskOptions {
  /**
   * The storage of a level that spans devices starts with these bytes instead of zeros, and is left here when the task
   * ends. It must have the `memory.system` bytes of the mapping.
   */
  readonly systemMemory?: TypedArray;
}

/** WGSL statements, or a kernel from `loadKernel`. */
export type DeviceBody = string | CudaKernel;

function gridFor(body: DeviceBody, place: Place): Grid {
  const grid = gridOf(place);
  if (body instanceof CudaKernel) return grid;
  if (typeof body !== "string") throw new UsageError("a body is a string of WGSL, or a kernel from loadKernel");
  if (grid.devices.every(({ gpuDevice }) => gpuDevice)) return grid;
  throw new UsageError("the emulator runs no WGSL; give the task a CUDA kernel, or a WebGPU device as its place");
}

function checkSystemMemory(array: TypedArray, { policy, memory, devices }: Mapping): Uint8Array {
  if (ArrayBuffer.isView(array) && array.byteLength === memory.system && devices > 1) return bytesOf(array);
  throw new UsageError(
    devices > 1
      ? `systemMemory must be a typed array of the ${memory.system} bytes that ${policy} shares between devices`
      : `${policy} runs on one device, so it has no system memory; pass the array as logical data instead`,
  );
}

function checkFunction(body: unknown, kind: string): void {
  if (typeof body !== "function") throw new UsageError(`the body of ${kind} is a function, not ${typeof body}`);
}

/**
 * Runs tasks as if one after another, in the order of submission. A call that throws has submitted nothing. What a
 * failed task was to write is spoiled: tasks that read it fail too, until it is written again.
 */
export class TaskContext implements AsyncDisposable {
  readonly place: Place;
  readonly #submitter: Submitter;
  readonly #sequencer: Sequencer;
  readonly #repeats = new Repeats();
  readonly #owner: DataOwner;

  /** @internal */
  constructor(place: Place, { recorded = false, profiling = false }: TaskContextOptions) {
    this.place = place;
    this.#submitter = recorded ? new RecordingSubmitter(profiling) : new Submitter(profiling);
    this.#sequencer = new Sequencer(this.#submitter, place === "host" ? [] : gridOf(place).devices);
    this.#owner = new DataOwner(this.#submitter, this.#sequencer, this.#repeats);
  }

  get statistics(): Readonly<Statistics> {
    return { ...this.#submitter.statistics };
  }

  /** Wraps an array, which belongs to the task context until it is released or finalized, and then has its value. */
  data<T extends TypedArray>(array: T, options?: DataOptions & { readonly shape?: Shape }): LogicalData<T>;
  /** Wraps a device array in the same way. Tasks on its device use it in place, after what is on its context's queue now. */
  data<T extends TypedArray>(array: DeviceArray<T>, options?: DataOptions & { readonly shape?: Shape }): LogicalData<T>;
  /** A datum with no value yet. A task must write it before any reads it. */
  data<T extends TypedArray>(type: ArrayType<T>, shape: Shape, options?: DataOptions): LogicalData<T>;
  data(source: TypedArray | DeviceArray | ArrayType, second?: unknown, third?: DataOptions): LogicalData {
    if (typeof source === "function") return this.#owner.create(source, second as Shape, third?.label);
    if (second !== undefined && (typeof second !== "object" || Array.isArray(second))) {
      throw new UsageError("the shape of an array goes in the options, as in data(array, { shape: [2, 3] })");
    }
    const options = second as (DataOptions & { readonly shape?: Shape }) | undefined;
    return this.#owner.create(source, options?.shape, options?.label);
  }

  token(label = "token"): Token {
    return new Token(this.#owner, label);
  }

  /** Reads a kernel that was written against `<warploom/stf.cuh>`. It serves every place and task context. */
  async loadKernel(source: string | PtxSource, name: string): Promise<CudaKernel> {
    const [device] = this.#sequencer.devices;
    if (!device) throw new UsageError("loadKernel needs a task context whose place has a device");
    return loadKernel(device, source, name);
  }

  /** Runs `body` in every thread of a hierarchy that `policy` describes. */
  launch(policy: Policy, given: TaskArguments, body: DeviceBody, options: LaunchTaskOptions = {}): Task {
    const signature = this.#signatureOf(given, false);
    const { label = body instanceof CudaKernel ? body.name : "launch", place = this.place } = options;
    const plan = (): Execution => {
      const grid = gridFor(body, place);
      const mapping = interpret(policy, grid, body instanceof CudaKernel ? body : undefined);
      const work =
        typeof body === "string" ? wgslLaunch(label, body, signature, mapping) : cudaLaunch(body, signature, mapping);
      const used = { ...grid, devices: grid.devices.slice(0, mapping.devices) };
      const systemMemory = options.systemMemory && checkSystemMemory(options.systemMemory, mapping);
      return new Execution(this.#submitter, label, signature, { ...work, systemMemory }, used);
    };
    const execution = options.systemMemory
      ? plan()
      : this.#repeats.executionOf({ label, body, place, structure: String(policy), signature }, plan);
    return this.#sequencer.submit(execution, signature, options.waitFor);
  }

  /** Runs `body` for each index of a shape or box, in any order. A function runs on the host. */
  parallelFor<A extends TaskArguments>(
    space: Shape | Box,
    given: A,
    body: DeviceBody | ((values: HostValues<A>, i: number, j: number, k: number) => void),
    options: TaskOptions = {},
  ): Task {
    const domain = domainOf(space);
    const signature = this.#signatureOf(given, true);
    const { label = body instanceof CudaKernel ? body.name : "parallelFor", place = this.place } = options;
    const unnamed = signature.reductions.find(({ access }) => !access.reduction);
    if (unnamed && !(body instanceof CudaKernel)) {
      throw new UsageError(`${unnamed.name} needs an operator, as in ${unnamed.name}.${unnamed.access.mode}("sum")`);
    }
    if (typeof body === "function") {
      const loop = (values: HostValues<A>): void => runOnHost(domain, signature, values, body);
      return this.#submitToHost(label, signature, loop, options);
    }
    const execution = this.#repeats.executionOf({ label, body, place, structure: domain, signature }, () => {
      const grid = gridFor(body, place);
      const loop = new Loop(domain, signature, grid);
      const work = typeof body === "string" ? wgslLoop(label, body, signature, loop) : cudaLoop(body, signature, loop);
      return new Execution(this.#submitter, label, signature, work, grid);
    });
    return this.#sequencer.submit(execution, signature, options.waitFor);
  }

  /** Calls `body` with typed arrays when its turn comes. Tasks that follow it wait for the promise that it returns. */
  host<A extends TaskArguments>(given: A, body: (values: HostValues<A>) => unknown, options: TaskOptions = {}): Task {
    checkFunction(body, "a host task");
    return this.#submitToHost(options.label ?? "host", this.#signatureOf(given, false), body, options);
  }

  /** Calls `body` at once, for it to put commands of its own on a stream. The arrays serve only those commands. */
  task<A extends TaskArguments>(
    given: A,
    body: (values: DeviceValues<A>, stream: TaskStream) => void,
    options: TaskOptions = {},
  ): Task {
    checkFunction(body, "a task");
    const signature = this.#signatureOf(given, false);
    const [context, ...others] = gridOf(options.place ?? this.place).devices;
    if (others.length > 0) throw new UsageError("task() runs on one device; choose it with { place }");
    const values = valuesOf<DeviceValues<A>>(signature, (data) => data.copies.arrayOn(context));
    const commands = commandsOf((stream) => body(values, stream));
    // The body may have released data, or finalized.
    for (const access of signature.accesses) checkUsable(access, this.#owner);
    const { label = "task" } = options;
    const recordable = commands.every(({ kind }) => kind !== "present");
    const list = new CommandList(context, label, () => commands, recordable);
    const shares = [{ context, footprints: footprintsOf(signature, ALONE) }];
    const submit = (order: Order): Step => this.#submitter.submitCommands(list, order);
    return this.#sequencer.submit({ label, shares, submit }, signature, options.waitFor);
  }

  /** Resolves to a new array with the value that the tasks so far give to `data`. */
  async wait<T extends TypedArray>(data: LogicalData<T>): Promise<T> {
    if (!(data instanceof LogicalData)) throw new UsageError("wait takes logical data; fence waits for everything");
    this.#owner.checkOpen();
    checkUsable(data.read(), this.#owner);
    const result = new data.type(data.length);
    const step = this.#sequencer.readOnHost(data, () => bytesOf(result).set(bytesOf(data.copies.hostArray)));
    await this.#sequencer.outcomeOf(step);
    return result;
  }

  /** Starts the tasks that a recorded context holds, without waiting for them. */
  flush(): void {
    this.#submitter.flush();
  }

  /** Waits for the tasks so far. Rejects with a failure that nobody has been told of. */
  fence(): Promise<void> {
    return this.#sequencer.fence();
  }

  /** Waits for all tasks, writes data back to the arrays that it wraps, and frees it. The devices stay open. */
  finalize(): Promise<void> {
    return this.#owner.finalize();
  }

  [asyncDisposeKey](): Promise<void> {
    return this.finalize();
  }

  /** The latest 4,096 tasks and their dependencies. */
  graph(): TaskNode[] {
    return this.#sequencer.graph.nodes();
  }

  /** `graph()` for Graphviz. */
  toDot(): string {
    return toDot(this.graph());
  }

  /** What has run on a device, by default the first, stream by stream. Needs `profiling`. */
  trace(device: Context = this.#sequencer.devices[0]): Trace {
    if (!this.#sequencer.devices.includes(device))
      throw new UsageError("trace needs a device that the tasks have used");
    return this.#submitter.queueOf(device).trace();
  }

  #signatureOf(given: TaskArguments, mayReduce: boolean): Signature {
    this.#owner.checkOpen();
    const signature = signatureOf(given, this.#owner);
    if (mayReduce || signature.reductions.length === 0) return signature;
    throw new UsageError(`only parallelFor can reduce into ${signature.reductions[0].name}`);
  }

  #submitToHost<Values>(
    label: string,
    signature: Signature,
    body: (values: Values) => unknown,
    options: TaskOptions,
  ): Task {
    if ((options.place ?? "host") !== "host") throw new UsageError("a JavaScript function runs only on the host");
    const run = async (): Promise<void> => {
      // Never within the call that submits it, where tasks that it submits would come before it was recorded.
      await undefined;
      await body(valuesOf<Values>(signature, (data) => data.copies.hostArray));
    };
    const shares = [{ context: "host" as const, footprints: footprintsOf(signature, ALONE) }];
    const submit = (order: Order): Step => this.#submitter.submit(new Step({ run }, order));
    return this.#sequencer.submit({ label, shares, submit }, signature, options.waitFor);
  }
}

/** Starts a program of tasks. They run at `place` unless they name another. */
export function createTaskContext(place: Place, options: TaskContextOptions = {}): TaskContext {
  return new TaskContext(place, options);
}
