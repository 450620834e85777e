/** A task's device work as plain data, so that it can be enqueued later or recorded into a graph. */
import {
  type Context,
  type DeviceEvent,
  type DeviceMemory,
  type FillValue,
  type Graph,
  type GraphLaunch,
  type Kernel,
  type KernelArgument,
  type LaunchShape,
  type Queue,
  type Recorder,
  UsageError,
} from "../index.ts";
import { snapshot } from "./plain-data.ts";
import { failAfter } from "./step.ts";

type PresentArguments = Parameters<Queue["present"]>;

export type RecordableCommand =
  | {
      readonly kind: "launch";
      readonly kernel: Kernel;
      readonly shape: LaunchShape;
      readonly values: readonly KernelArgument[];
    }
  | { readonly kind: "copy"; readonly target: DeviceMemory; readonly source: DeviceMemory }
  | { readonly kind: "fill"; readonly target: DeviceMemory; readonly value: FillValue };

export type Command = RecordableCommand | { readonly kind: "present"; readonly given: PresentArguments };

/** Takes the commands of a task, which run in order. They mean what they do on a `Queue`. */
export interface TaskStream {
  launch(kernel: Kernel, shape: LaunchShape, values: readonly KernelArgument[]): void;
  copy(target: DeviceMemory, source: DeviceMemory): void;
  fill(target: DeviceMemory, value: FillValue): void;
  present(...given: PresentArguments): void;
}

/** What `body` puts on a stream before it returns. */
export function commandsOf(body: (stream: TaskStream) => unknown): Command[] {
  const commands: Command[] = [];
  let isOpen = true;
  const add = (command: Command): void => {
    if (!isOpen) throw new UsageError("the stream of task() was used after its body had returned; submit another task");
    commands.push(snapshot(command));
  };
  const result = body({
    launch: (kernel, shape, values = []) => add({ kind: "launch", kernel, shape: { ...shape }, values }),
    copy: (target, source) => add({ kind: "copy", target, source }),
    fill: (target, value) => add({ kind: "fill", target, value }),
    present: (...given) => add({ kind: "present", given }),
  });
  // The stream stays open for an async body, in which an error would go unhandled.
  if (result instanceof Promise) {
    throw new UsageError("the body of task() only enqueues, and must not be async; host() may be");
  }
  isOpen = false;
  return commands;
}

export function record(recorder: Recorder, command: RecordableCommand): GraphLaunch | undefined {
  if (command.kind === "launch") return recorder.launch(command.kernel, command.shape, command.values);
  if (command.kind === "copy") recorder.copy(command.target, command.source);
  else recorder.fill(command.target, command.value);
  return undefined;
}

function enqueueOne(queue: Queue, command: Command, options: { waitFor: DeviceEvent[]; label: string }): DeviceEvent {
  switch (command.kind) {
    case "launch": {
      const { grid, block, shared, cooperative } = command.shape;
      const { waitFor, label } = options;
      return queue.launch(command.kernel, { grid, block, shared, cooperative, waitFor, label }, command.values);
    }
    case "copy":
      return queue.copy(command.target, command.source, options);
    case "fill":
      return queue.fill(command.target, command.value, options);
    case "present": {
      const [source, canvas, given] = command.given;
      return queue.present(source, canvas, { ...given, ...options });
    }
  }
}

/** Chains the commands on an out-of-order queue, and returns the event of the last. */
export function enqueue(
  queue: Queue,
  commands: readonly Command[],
  label: string,
  waitFor: DeviceEvent[] = [],
): DeviceEvent | Promise<unknown> {
  let last: DeviceEvent | undefined;
  try {
    for (const command of commands) last = enqueueOne(queue, command, { waitFor: last ? [last] : waitFor, label });
  } catch (error) {
    return failAfter(last ? [last] : waitFor, error);
  }
  return last ?? Promise.all(waitFor);
}

/** Device work that needs no help from the host. */
export class CommandList {
  readonly context: Context;
  /** Whether it may join the graph of a recorded context. */
  readonly recordable: boolean;
  readonly #label: string;
  readonly #make: () => readonly Command[];
  #commands: readonly Command[] | undefined;
  #keepsGraph = false;
  #graph: Graph | undefined;

  /** `make` is called once, when the kernels that it names have loaded. */
  constructor(context: Context, label: string, make: () => readonly Command[], recordable: boolean) {
    this.context = context;
    this.recordable = recordable;
    this.#label = label;
    this.#make = make;
  }

  get commands(): readonly Command[] {
    this.#commands ??= this.#make();
    return this.#commands;
  }

  enqueue(queue: Queue, waitFor: DeviceEvent[]): DeviceEvent | Promise<unknown> {
    const label = this.#label;
    if (!this.#keepsGraph) return enqueue(queue, this.commands, label, waitFor);
    this.#graph ??= this.context.record((recorder) => {
      for (const command of this.commands) record(recorder, command as RecordableCommand);
    });
    return queue.replay(this.#graph, { waitFor, label });
  }

  /** From now on a recordable list is replayed, which spares checking and packing its arguments each time. */
  keepGraph(): void {
    this.#keepsGraph = this.recordable;
  }

  /** The graph keeps the memory that it names alive. */
  dropGraph(): void {
    this.#keepsGraph = false;
    this.#graph?.dispose();
    this.#graph = undefined;
  }
}
