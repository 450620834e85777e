import { type ArrayType, type Context, type PtxSource, type Trace, type TypedArray, UsageError } from "../index.ts";
import {
  ALONE,
  type DeviceValues,
  footprintsOf,
  type HostValues,
  isData,
  type Signature,
  signatureOf,
  type TaskArguments,
  tokenFootprint,
} from "./arguments.ts";
import { Copies, type Location, mergeOrders } from "./coherence.ts";
import { type Command, streamInto, type TaskStream } from "./commands.ts";
import { CudaKernel, loadKernel } from "./cuda/kernel.ts";
import { cudaLaunch, cudaLoop } from "./cuda/work.ts";
import { LogicalData, type Owner, Token, writes } from "./data.ts";
import { submitWork } from "./execution.ts";
import { interval, NONE } from "./intervals.ts";
import { Loop, runOnHost } from "./loops.ts";
import { interpret } from "./mapping.ts";
import { type Grid, gridOf, type Place } from "./places.ts";
import type { Policy } from "./policy.ts";
import { RecordingSubmitter } from "./recording.ts";
import { type Box, domainOf, extentsOf, product, type Shape } from "./shape.ts";
import { type Order, Step } from "./step.ts";
import { type Statistics, Submitter } from "./submitter.ts";
import { Failures, SubmittedTask, type Task } from "./task.ts";
import { TaskGraph, type TaskNode, toDot } from "./task-graph.ts";
import { bytesOf } from "./transfers.ts";
import { wgslLaunch } from "./wgsl/launch.ts";
import { wgslLoop } from "./wgsl/loop.ts";
import type { Share, Work } from "./work.ts";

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

/** WGSL statements, or a kernel from `loadKernel`. */
export type DeviceBody = string | CudaKernel;

type Part = Omit<Share, "context"> & { readonly context: Location };

function valuesOf<Values>({ parameters }: Signature, arrayOf: (data: LogicalData) => unknown): Values {
  return Object.fromEntries(
    parameters.map((each) => [each.name, isData(each) ? arrayOf(each.data) : each.value]),
  ) as Values;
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
  readonly #failures = new Failures();
  readonly #graph = new TaskGraph();
  /** Each live datum, and whether it wraps an array of the application's. */
  readonly #live = new Map<LogicalData, boolean>();
  readonly #grid: Grid | undefined;
  /** In the order in which they were first met. */
  readonly #devices: Context[];
  readonly #owner: Owner = { release: (data) => this.#release(data) };
  #dataCount = 0;
  #taskCount = 0;
  #finalized: Promise<void> | undefined;

  /** @internal */
  constructor(place: Place, { recorded = false, profiling = false }: TaskContextOptions) {
    this.place = place;
    this.#grid = place === "host" ? undefined : gridOf(place);
    this.#devices = [...(this.#grid?.devices ?? [])];
    this.#submitter = recorded ? new RecordingSubmitter(profiling) : new Submitter(profiling);
  }

  get statistics(): Readonly<Statistics> {
    return { ...this.#submitter.statistics };
  }

  /** Wraps an array, which belongs to the task context until it is released or finalised, and then has its value. */
  data<T extends TypedArray>(array: T, options?: DataOptions & { readonly shape?: Shape }): LogicalData<T>;
  /** A datum with no value yet. A task must write it before any reads it. */
  data<T extends TypedArray>(type: ArrayType<T>, shape: Shape, options?: DataOptions): LogicalData<T>;
  data(source: TypedArray | ArrayType, second?: unknown, third?: DataOptions): LogicalData {
    this.#checkOpen();
    if (!(source?.BYTES_PER_ELEMENT > 0)) {
      throw new UsageError("logical data is made from a typed array, or from its type and a shape");
    }
    const array = typeof source === "function" ? undefined : source;
    const options = (array ? second : { ...third, shape: second }) as (DataOptions & { shape?: Shape }) | undefined;
    const label = options?.label ?? `data ${this.#dataCount}`;
    const shape = extentsOf(options?.shape ?? array?.length ?? []);
    if (array && product(shape) !== array.length) {
      throw new UsageError(`${label} has ${array.length} elements, which is not the shape [${shape.join(", ")}]`);
    }
    const type = (array instanceof Uint8Array ? Uint8Array : (array?.constructor ?? source)) as ArrayType;
    const copies = new Copies(this.#submitter, label, type, product(shape), array);
    const data = new LogicalData(this.#owner, label, type, shape, copies);
    data.hasContents = array !== undefined;
    this.#live.set(data, array !== undefined);
    this.#dataCount++;
    return data;
  }

  token(label = "token"): Token {
    return new Token(this.#owner, label);
  }

  /** Reads a kernel that was written against `<warploom/stf.cuh>`. It serves every place and task context. */
  async loadKernel(source: string | PtxSource, name: string): Promise<CudaKernel> {
    if (this.#devices.length === 0) throw new UsageError("loadKernel needs a task context whose place has a device");
    return loadKernel(this.#devices[0], source, name);
  }

  /** Runs `body` in every thread of a hierarchy that `policy` describes. */
  launch(policy: Policy, given: TaskArguments, body: DeviceBody, options: TaskOptions = {}): Task {
    const signature = this.#signatureOf(given, false);
    const place = this.#gridFor(body, options);
    const label = options.label ?? (body instanceof CudaKernel ? body.name : "launch");
    const mapping = interpret(policy, place, body instanceof CudaKernel ? body : undefined);
    const work =
      typeof body === "string" ? wgslLaunch(label, body, signature, mapping) : cudaLaunch(body, signature, mapping);
    const used = { ...place, devices: place.devices.slice(0, mapping.devices) };
    return this.#submitWork(label, signature, work, used, options);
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
    const label = options.label ?? (body instanceof CudaKernel ? body.name : "parallelFor");
    const unnamed = signature.reductions.find(({ access }) => !access.reduction);
    if (unnamed && !(body instanceof CudaKernel)) {
      throw new UsageError(`${unnamed.name} needs an operator, as in ${unnamed.name}.${unnamed.access.mode}("sum")`);
    }
    if (typeof body === "function") {
      const loop = (values: HostValues<A>): void => runOnHost(domain, signature, values, body);
      return this.#submitToHost(label, signature, loop, options);
    }
    const place = this.#gridFor(body, options);
    const loop = new Loop(domain, signature, place);
    const work = typeof body === "string" ? wgslLoop(label, body, signature, loop) : cudaLoop(body, signature, loop);
    return this.#submitWork(label, signature, work, place, options);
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
    const label = options.label ?? "task";
    const part = { context, member: ALONE, footprints: footprintsOf(signature, ALONE) };
    return this.#submit(label, signature, [part], options, (order) => {
      const commands: Command[] = [];
      const values = valuesOf<DeviceValues<A>>(signature, (data) => data.copies.windowOn(context).array);
      if ((body(values, streamInto(commands)) as unknown) instanceof Promise) {
        throw new UsageError("the body of task() only enqueues, and must not be async; host() may be");
      }
      const recordable = commands.every(({ kind }) => kind !== "present");
      return this.#submitter.submitCommands({ context, label, list: () => commands, recordable }, order);
    });
  }

  /** Resolves to a new array with the value that the tasks so far give to `data`. */
  async wait<T extends TypedArray>(data: LogicalData<T>): Promise<T> {
    if (!(data instanceof LogicalData)) throw new UsageError("wait takes logical data; fence waits for everything");
    this.#signatureOf({ data: data.read() }, false);
    const result = new data.type(data.length);
    const step = this.#readOnHost(data, () => bytesOf(result).set(bytesOf(data.copies.hostArray)));
    await this.#await(step);
    return result;
  }

  /** Starts the tasks that a recorded context holds, without waiting for them. */
  flush(): void {
    this.#submitter.flush();
  }

  /** Waits for the tasks so far. Rejects with a failure that nobody has been told of. */
  async fence(): Promise<void> {
    await this.#submitter.drain();
    this.#failures.throwUnreported();
  }

  /** Waits for all tasks, writes data back to the arrays that it wraps, and frees it. The devices stay open. */
  finalize(): Promise<void> {
    if (this.#finalized) return this.#finalized;
    for (const data of this.#live.keys()) this.#writeBack(data);
    for (const data of this.#live.keys()) data.copies.free();
    this.#live.clear();
    const outcome = this.fence().finally(() => this.#submitter.dispose());
    this.#finalized = outcome.catch(() => {});
    return outcome;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.finalize();
  }

  /** The latest 4,096 tasks and their dependencies. */
  graph(): TaskNode[] {
    return this.#graph.nodes();
  }

  /** `graph()` for Graphviz. */
  toDot(): string {
    return toDot(this.graph());
  }

  /** What has run on a device, by default the first, stream by stream. Needs `profiling`. */
  trace(device: Context = this.#devices[0]): Trace {
    return this.#submitter.queueOf(gridOf(device ?? "host").devices[0]).trace();
  }

  #checkOpen(): void {
    if (this.#finalized) throw new UsageError("the task context was used after it was finalized");
  }

  #signatureOf(given: TaskArguments, mayReduce: boolean): Signature {
    this.#checkOpen();
    const signature = signatureOf(given, this.#owner, (data) => this.#live.has(data));
    const [reduced] = signature.reductions;
    if (reduced && !mayReduce) throw new UsageError(`only parallelFor can reduce into ${reduced.name}`);
    return signature;
  }

  #gridFor(body: DeviceBody, { place = this.place }: TaskOptions): Grid {
    const grid = place === this.place && this.#grid ? this.#grid : gridOf(place);
    if (body instanceof CudaKernel) return grid;
    if (typeof body !== "string") throw new UsageError("a body is a string of WGSL, or a kernel from loadKernel");
    if (grid.devices.every(({ gpuDevice }) => gpuDevice)) return grid;
    throw new UsageError("the emulator runs no WGSL; give the task a CUDA kernel, or a WebGPU device as its place");
  }

  #submitWork(label: string, signature: Signature, work: Work, place: Grid, options: TaskOptions): Task {
    const shares = place.devices.map((context, index): Share => {
      const member = { index, count: place.devices.length, partition: place.partition };
      return { context, member, footprints: footprintsOf(signature, member) };
    });
    const submit = (order: Order): Step => submitWork(this.#submitter, label, signature, work, shares, order);
    return this.#submit(label, signature, shares, options, submit);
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
    const part: Part = { context: "host", member: ALONE, footprints: footprintsOf(signature, ALONE) };
    return this.#submit(label, signature, [part], options, (order) => this.#submitter.submit(new Step({ run }, order)));
  }

  /** Fetches for all devices before it notes any write, so that each reads what earlier tasks left. */
  #submit(
    label: string,
    signature: Signature,
    parts: readonly Part[],
    { waitFor = [] }: TaskOptions,
    submit: (order: Order) => Step,
  ): Task {
    const orders: Order[] = [
      { needs: waitFor.map((outside) => new Step({ run: () => outside }).start()), follows: [] },
    ];
    for (const { context, footprints } of parts) {
      for (const [{ copies }, footprint] of footprints) orders.push(copies.acquire(context, footprint));
    }
    for (const access of signature.tokens) orders.push(access.of.history.orderOf(tokenFootprint(access)));
    const step = submit(mergeOrders(orders));
    for (const { context, footprints } of parts) {
      for (const [{ copies }, footprint] of footprints) copies.commit(context, footprint, step);
    }
    for (const access of signature.tokens) access.of.history.record(step, tokenFootprint(access));
    for (const { data, access } of signature.data) data.hasContents ||= writes(access);
    this.#failures.watch(step);
    const id = this.#taskCount++;
    this.#graph.add(id, label, this.#nameOfPlace(parts), signature.accesses);
    return new SubmittedTask(id, label, step, this.#await);
  }

  readonly #await = (step: Step): Promise<void> => {
    if (step.status === "pending") this.flush();
    return this.#failures.outcomeOf(step);
  };

  #nameOfPlace(parts: readonly Part[]): string {
    if (parts[0].context === "host") return "host";
    const numbers = parts.map(({ context }) => {
      const known = this.#devices.indexOf(context as Context);
      return known < 0 ? this.#devices.push(context as Context) - 1 : known;
    });
    return numbers.length > 1 ? `devices ${numbers.join(", ")}` : `device ${numbers[0]}`;
  }

  #readOnHost(data: LogicalData, run: () => void): Step {
    const footprint = { reads: interval(0, data.length), writes: NONE };
    const step = this.#submitter.submit(new Step({ run }, data.copies.acquire("host", footprint)));
    data.copies.commit("host", footprint, step);
    return step;
  }

  #writeBack(data: LogicalData): Step | undefined {
    if (!this.#live.get(data)) return undefined;
    const step = this.#readOnHost(data, () => {});
    this.#failures.watch(step, true);
    return step;
  }

  async #release(data: LogicalData): Promise<void> {
    if (!this.#live.has(data)) return this.#finalized;
    const writeBack = this.#writeBack(data);
    this.#live.delete(data);
    const users = data.copies.free();
    this.flush();
    await Promise.all(users.map((step) => step.ended()));
    this.#submitter.forgetGraphs();
    if (writeBack) await this.#await(writeBack);
  }
}

/** Starts a program of tasks. They run at `place` unless they name another. */
export function createTaskContext(place: Place, options: TaskContextOptions = {}): TaskContext {
  return new TaskContext(place, options);
}
