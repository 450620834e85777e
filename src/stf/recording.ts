import type { Context, Graph, GraphLaunch, Recorder } from "../index.ts";
import { type CommandList, type RecordableCommand, record } from "./commands.ts";
import { isSame } from "./plain-data.ts";
import { Step } from "./step.ts";
import { Submitter } from "./submitter.ts";

interface Held {
  readonly step: Step;
  readonly commands: CommandList | undefined;
}

interface Recording {
  readonly context: Context;
  readonly graph: Graph;
  readonly launches: readonly (GraphLaunch | undefined)[];
  commands: readonly RecordableCommand[];
}

const KEPT_GRAPHS = 16;

/** A launch's arguments can be changed in a graph; all else is its structure. */
const fits = (a: RecordableCommand, b: RecordableCommand): boolean =>
  a.kind === "launch" && b.kind === "launch" ? a.kernel === b.kernel && isSame(a.shape, b.shape) : isSame(a, b);

/** Holds steps back until a flush, and then runs each device's as a graph, reusing one of the same structure. */
export class RecordingSubmitter extends Submitter {
  #held: Held[] = [];
  /** The most recently used last. */
  #recordings: Recording[] = [];

  protected override schedule(step: Step, commands?: CommandList): void {
    this.#held.push({ step, commands });
  }

  /** A device's group of steps stays open until something outside it needs one of them, so groups form no cycle. */
  override flush(): void {
    const open = new Map<Context, Map<Step, CommandList>>();
    for (const { step, commands } of this.#held.splice(0)) {
      const joins = commands?.recordable;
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

  #startGroup(context: Context, group: ReadonlyMap<Step, CommandList>): void {
    const needs = [...group.keys()].flatMap(({ order }) => order.needs);
    const follows = [...group.keys()].flatMap(({ order }) => order.follows);
    const outside = (steps: readonly Step[]): Step[] => [...new Set(steps)].filter((step) => !group.has(step));
    const replay = new Step(
      {
        enqueue: (waitFor) => {
          const commands = [...group.values()].flatMap((each) => each.commands) as RecordableCommand[];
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
    const recordAll = (recorder: Recorder): void => {
      for (const command of commands) launches.push(record(recorder, command));
    };
    const graph = context.record(recordAll, { label: "recorded tasks" });
    this.statistics.graphsBuilt++;
    return { context, graph, launches, commands };
  }
}
