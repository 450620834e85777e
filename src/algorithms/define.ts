/** What all algorithms share: one calling convention, for queues and for graphs. */
import { checkHas, checkOptions, describe } from "../runtime/checks.ts";
import { CommandTarget } from "../runtime/command-target.ts";
import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import type { CommandOptions, DeviceEvent } from "../runtime/event.ts";
import type { Recorder } from "../runtime/graph.ts";
import { DeviceArray } from "../runtime/memory.ts";
import { Call } from "./call.ts";
import { ScratchPool } from "./scratch-pool.ts";

/** Enqueues its kernels as one command, or adds them to a graph. Bad arguments throw, and enqueue or record nothing. */
export interface Algorithm<Arguments> {
  (queue: CommandTarget, args: Arguments & CommandOptions): DeviceEvent;
  (recorder: Recorder, args: Arguments): void;
  (target: CommandTarget | Recorder, args: Arguments): void;
}

function checkNames(args: object, names: readonly string[]): void {
  const unknown = Object.keys(args).find((name) => !names.includes(name));
  if (unknown) throw new UsageError(`there is no argument ${describe(unknown)}; there are ${names.join(", ")}`);
}

/** Makes an algorithm of `plan`, which checks the arguments that `names` lists and gives the call its steps. */
export function defineAlgorithm<Arguments extends object>(
  context: Context,
  name: string,
  names: readonly (keyof Arguments & string)[],
  plan: (call: Call, args: Arguments) => void,
): Algorithm<Arguments> {
  function run(target: CommandTarget | Recorder, args: Arguments & CommandOptions): DeviceEvent | undefined {
    const isQueue = target instanceof CommandTarget;
    const call = new Call(context, isQueue ? ScratchPool.for(target) : undefined);
    try {
      if (isQueue) context.core.checkOwns(target);
      else checkHas(target, "launch", "a queue, a stream or a recorder first");
      const example = `{ ${names.slice(0, 2).join(", ")} }`;
      if (args instanceof DeviceArray) throw new UsageError(`arrays are given by name, as in ${example}`);
      checkOptions(args, example);
      checkNames(args, isQueue ? [...names, "waitFor", "label"] : names);
      plan(call, args);
      return isQueue ? call.enqueue(target, name, args) : void call.recordTo(target);
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${name}: ${error.message}`) : error;
    } finally {
      call.dispose();
    }
  }
  return run as Algorithm<Arguments>;
}
