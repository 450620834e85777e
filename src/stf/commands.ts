/** A task's device work as plain data, so that it can be enqueued later or recorded into a graph. */
import type { DeviceEvent, DeviceMemory, FillValue, Kernel, KernelArgument, LaunchShape, Queue } from "../index.ts";
import { failAfter } from "./step.ts";

type PresentArguments = Parameters<Queue["present"]>;

export interface LaunchCommand {
  readonly kind: "launch";
  readonly kernel: Kernel;
  readonly shape: LaunchShape;
  readonly values: readonly KernelArgument[];
}

export type RecordableCommand =
  | LaunchCommand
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

export function streamInto(commands: Command[]): TaskStream {
  return {
    launch: (kernel, shape, values) =>
      commands.push({ kind: "launch", kernel, shape: { ...shape }, values: [...values] }),
    copy: (target, source) => commands.push({ kind: "copy", target, source }),
    fill: (target, value) => commands.push({ kind: "fill", target, value }),
    present: (...given) => commands.push({ kind: "present", given }),
  };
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
