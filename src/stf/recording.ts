import type { Context, Graph, GraphLaunch, Recorder } from "../index.ts";
import { mergeOrders } from "./coherence.ts";
import type { RecordableCommand } from "./commands.ts";
import { Step } from "./step.ts";
import { type Commands, Submitter } from "./submitter.ts";
import { bytesOf } from "./transfers.ts";

interface Held {
  readonly step: Step;
  readonly commands: Commands | undefined;
}

interface Recording {
  readonly context: Context;
  readonly graph: Graph;
  readonly launches: readonly (GraphLaunch | undefined)[];
  commands: readonly RecordableCommand[];
}

const KEPT_GRAPHS = 16;

/** Plain data and bytes are compared by value; the runtime's objects by identity. */
function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b)) return isSame([...bytesOf(a)], [...bytesOf(b)]);
  const isPlain = (value: unknown): value is Record<string, unknown> =>
    Array.isArray(value) || (value as object | null)?.constructor === Object;
  if (!isPlain(a) || !isPlain(b) || Object.keys(a).length !== Object.keys(b).length) return false;
  return Object.keys(a).every((key) => isSame(a[key], b[key]));
}

/** A launch's arguments can be changed in a graph; all else is its structure. */
const fits = (a: RecordableCommand, b: RecordableCommand): boolean =>
  a.kind === "launch" && b.kind === "launch" ? a.kernel === b.kernel && isSame(a.shape, b.shape) : isSame(a, b);

function recordOne(recorder: Recorder, command: RecordableCommand): GraphLaunch | undefined {
  if (command.kind === "launch") return recorder.launch(command.kernel, command.shape, command.values);
  if (command.kind === "copy") recorder.copy(command.target, command.source);
  else recorder.fill(command.target, command.value);
  return undefined;
}

/** Holds steps back until a flush, and then runs each device's as a graph, reusing one of the same structure. */
export class RecordingSubmitter extends Submitter {
  #held: Held[] = [];
  /** The most recently used last. */
  #recordings: Recording[] = [];

  protected override schedule(step: Step, commands?: Commands): void {
    this.#held.push({ step, commands });
  }

  /** A device's group of steps stays open until something outside it needs one of them, so groups form no cycle. */
  override flush(): void {
    const open = new Map<Context, Map<Step, Commands>>();
    for (const { step, commands } of this.#held.splice(0)) {
      const joins = commands && commands.recordable !== false;
      const earlier = [...step.order.needs, ...step.order.follows];
      for (const [context, group] of open) {
        if ((joins && context === commands.context) || !earlier.some((other) => group.has(other))) continue;
        open.delete(context);
        this.#startGroup(context, group);
      }
      if (joins) open.set(commands.context, (open.get(commands.context) ?? new Map()).set(step, commands));
      else step.start();
    }
    for (const [context, group] of open) this.#startGroup(context, group);
  }

  /** Graphs keep the memory that they name alive. */
  override forgetGraphs(): void {
    for (const { graph } of this.#recordings.splice(0)) graph.dispose();
  }

  #startGroup(context: Context, group: ReadonlyMap<Step, Commands>): void {
    const { needs, follows } = mergeOrders([...group.keys()].map(({ order }) => order));
    const outside = (steps: readonly Step[]): Step[] => [...new Set(steps)].filter((step) => !group.has(step));
    const replay = new Step(
      {
        enqueue: (waitFor) => {
          const commands = [...group.values()].flatMap((each) => each.list()) as RecordableCommand[];
          const event = this.queueOf(context).replay(this.#graphOf(context, commands), { waitFor });
          this.statistics.graphsReplayed++;
          return event;
        },
      },
      { needs: outside(needs), follows: outside(follows) },
    ).start();
    for (const step of group.keys()) step.startWithin(replay);
  }

  #graphOf(context: Context, commands: readonly RecordableCommand[]): Graph {
    const found = this.#recordings.findLastIndex(
      (old) =>
        old.context === context &&
        old.commands.length === commands.length &&
        old.commands.every((command, index) => fits(command, commands[index])),
    );
    const recording = found < 0 ? this.#record(context, commands) : this.#recordings.splice(found, 1)[0];
    try {
      commands.forEach((command, index) => {
        if (command.kind !== "launch" || isSame(command, recording.commands[index])) return;
        recording.launches[index]?.setArguments(command.values);
      });
    } catch (error) {
      recording.graph.dispose();
      throw error;
    }
    recording.commands = commands;
    if (this.#recordings.push(recording) > KEPT_GRAPHS) this.#recordings.shift()?.graph.dispose();
    return recording.graph;
  }

  #record(context: Context, commands: readonly RecordableCommand[]): Recording {
    const launches: (GraphLaunch | undefined)[] = [];
    const record = (recorder: Recorder): void => {
      for (const command of commands) launches.push(recordOne(recorder, command));
    };
    const graph = context.record(record, { label: "recorded tasks" });
    this.statistics.graphsBuilt++;
    return { context, graph, launches, commands };
  }
}
