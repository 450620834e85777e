import type { KernelArgument, PackedArguments } from "./arguments.ts";
import type { Allocation, BasicOperation, Launch, Operation } from "./backend.ts";
import { checkHas, checkInteger } from "./checks.ts";
import { Command } from "./command.ts";
import type { Core } from "./core.ts";
import { UsageError } from "./errors.ts";
import type { TypedArray } from "./host-data.ts";
import { checkKernel, type Kernel, type LaunchShape } from "./kernel.ts";
import type { DeviceMemory, FillValue, HostData } from "./memory.ts";
import { copyOperation, fillOperation, writeOperation } from "./operations.ts";
import { References, Resource } from "./resource.ts";
import { obstacleTo, whenClear } from "./scheduler.ts";

/** A recorded launch. Changing it affects later replays only. */
export interface GraphLaunch<Arguments extends readonly KernelArgument[] = readonly KernelArgument[]> {
  setArgument<Index extends number>(index: Index, value: Arguments[Index]): void;
  setArguments(args: Arguments): void;
  setShape(shape: LaunchShape): void;
}

/** Takes a graph's commands, which will run in this order. */
export interface Recorder {
  launch<Arguments extends readonly KernelArgument[]>(
    kernel: Kernel<Arguments>,
    shape: LaunchShape,
    args: NoInfer<Arguments>,
  ): GraphLaunch<Arguments>;
  /** The data is copied as it is recorded. */
  write<T extends TypedArray>(target: DeviceMemory<T>, data: HostData<NoInfer<T>>): void;
  copy(target: DeviceMemory, source: DeviceMemory): void;
  fill(target: DeviceMemory, value: FillValue): void;
}

const standsAlone = (step: BasicOperation): boolean =>
  step.kind === "launch" && !!step.plan && (step.plan.iterative || step.plan.volatile);

const shapeOf = ({ grid, block, dynamicSharedBytes: shared, cooperative }: Launch): LaunchShape => ({
  grid,
  block,
  shared,
  cooperative,
});

const argumentsOf = ({ parameters, allocations, pointerOffsets }: Launch): PackedArguments => ({
  parameters,
  allocations: allocations.slice(0, pointerOffsets.length),
  pointerOffsets,
});

/** Commands that were checked once and can be replayed many times. It keeps the memory that they name alive. */
export class Graph extends Resource {
  /** @internal */
  readonly core: Core;
  readonly #steps: BasicOperation[] = [];
  /** How many steps name each allocation. */
  readonly #uses: Map<Allocation, number>;
  #operations: Operation[] | undefined;

  /** @internal */
  constructor(core: Core, record: (recorder: Recorder) => void, label: string) {
    const uses = new Map<Allocation, number>();
    super(
      new References(label, () => {
        for (const allocation of uses.keys()) core.addresses.release(allocation);
      }),
    );
    this.core = core;
    this.#uses = uses;
    let isOpen = true;
    const add = (step: BasicOperation): number => {
      if (!isOpen) throw new UsageError(`${label} is already recorded; the function given to record must not be async`);
      return this.#set(this.#steps.length, step);
    };
    const { enqueuedCommands } = core;
    try {
      record({
        launch: (kernel, shape, args) => this.#launchNode(add, kernel, shape, args),
        write: (target, data) => {
          const write = writeOperation(core, target, data);
          add({ ...write, data: write.data.slice() });
        },
        copy: (target, source) => void add(copyOperation(core, target, source)),
        fill: (target, value) => void add(fillOperation(core, target, value)),
      });
      if (this.#steps.length === 0 && core.enqueuedCommands > enqueuedCommands) {
        throw new UsageError(
          `${label} is empty: its commands were given to a queue, which runs them once; ` +
            "give them to the recorder, as in context.record((recorder) => recorder.launch(...))",
        );
      }
    } catch (error) {
      this.dispose();
      throw error;
    } finally {
      isOpen = false;
    }
  }

  /** Resolves when its kernels are compiled and its memory exists. A replay waits for that by itself. */
  async compile(): Promise<void> {
    this.core.checkUsable();
    this.core.scheduler.deferred.placeExposed();
    for (const operation of this.operations()) await whenClear(operation);
  }

  /**
   * Records the graph into an application's command encoder, after `await graph.compile()`. Call the returned function
   * once that encoder has been submitted: it resolves when the commands have run, and rejects if a kernel faulted.
   */
  encode(encoder: GPUCommandEncoder): () => Promise<void> {
    const { core } = this;
    core.checkUsable();
    const graphics = core.graphicsFor("encode");
    checkHas(encoder, "beginComputePass", "a GPUCommandEncoder");
    const operations = this.operations();
    if (this.#steps.some((step) => step.kind === "launch" && step.plan?.iterative)) {
      throw new UsageError(`${this.label} synchronises a grid, which takes several submissions; use queue.replay`);
    }
    core.scheduler.deferred.placeExposed();
    if (operations.some((operation) => obstacleTo(operation))) {
      throw new UsageError(`${this.label} is not compiled yet; await its compile() before encode()`);
    }
    core.scheduler.flush();
    const allocations = [...this.#uses.keys()];
    const job = new Command(core.scheduler, { kind: "sequence", steps: this.#steps.slice(), allocations }, this.label);
    const submitted = graphics.encodeInto(encoder, job);
    for (const allocation of allocations) core.addresses.retain(allocation);
    const finish = async (): Promise<void> => {
      const ended = submitted();
      for (const allocation of allocations) core.addresses.release(allocation);
      await ended.catch((error) => job.fail(error));
      job.settle();
      await job;
    };
    let outcome: Promise<void> | undefined;
    return () => {
      outcome ??= finish();
      return outcome;
    };
  }

  /** @internal The commands of one replay: as few as the launches allow. */
  operations(): readonly Operation[] {
    this.references.check();
    if (this.#operations) return this.#operations;
    const allocations = [...this.#uses.keys()];
    const steps = this.#steps;
    const operations: Operation[] = [];
    let start = 0;
    for (let index = 0; index < steps.length; index++) {
      if (!standsAlone(steps[index])) continue;
      if (index > start) operations.push({ kind: "sequence", steps: steps.slice(start, index), allocations });
      operations.push(steps[index]);
      start = index + 1;
    }
    if (start < steps.length || start === 0)
      operations.push({ kind: "sequence", steps: steps.slice(start), allocations });
    this.#operations = operations;
    return operations;
  }

  /** Changes start from the packed launch: the application may since have altered or disposed what it was made of. */
  #launchNode(
    add: (step: BasicOperation) => number,
    kernel: Kernel,
    firstShape: LaunchShape,
    firstArgs: readonly KernelArgument[],
  ): GraphLaunch {
    checkKernel(this.core, kernel);
    const { packer } = kernel;
    let launch = kernel.toLaunch(firstShape, packer.pack(firstArgs));
    const index = add(launch);
    const change = (shape: LaunchShape, packed: PackedArguments): void => {
      this.references.check();
      launch = kernel.toLaunch(shape, packed);
      this.#set(index, launch);
    };
    return {
      setArgument: (at, value) =>
        change(
          shapeOf(launch),
          packer.replace(launch, checkInteger("index", at, 0, kernel.parameters.length - 1), value),
        ),
      setArguments: (args) => change(shapeOf(launch), packer.pack(args)),
      setShape: (shape) => change(shape, argumentsOf(launch)),
    };
  }

  #set(index: number, step: BasicOperation): number {
    const { addresses } = this.core;
    for (const allocation of step.allocations) {
      if (!this.#uses.has(allocation)) addresses.retain(allocation);
      this.#uses.set(allocation, (this.#uses.get(allocation) ?? 0) + 1);
    }
    for (const allocation of this.#steps[index]?.allocations ?? []) {
      const uses = (this.#uses.get(allocation) ?? 0) - 1;
      if (uses > 0) this.#uses.set(allocation, uses);
      else if (this.#uses.delete(allocation)) addresses.release(allocation);
    }
    this.#steps[index] = step;
    this.#operations = undefined;
    return index;
  }
}
