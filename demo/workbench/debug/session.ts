/** The debugger of the present run, and the thread that it is looking at. */
import { batch, computed, effect, signal } from "@preact/signals";
import { UsageError } from "warploom";
import {
  type CodeLocation,
  Debugger,
  type SourceValue,
  type StepUnit,
  type Stop,
  type Thread,
  type ThreadTarget,
} from "warploom/emulator";
import type { Build } from "../build/compile.ts";
import { placeOf, sourcePlace } from "../problems.ts";
import { isPtx } from "../project/project.ts";
import { type Place, project, showFile } from "../project/state.ts";
import { view } from "../views/view.ts";
import { breakpoints, moveToCode } from "./breakpoints.ts";

/** A step that is over within this time does not blank the panel. */
const QUICK_STEP_MS = 200;

export interface Destination {
  readonly target: ThreadTarget;
  readonly at: CodeLocation;
}

export interface Focus {
  readonly stop: Stop;
  readonly thread: Thread;
  /** Which of the thread's calls, from the innermost. */
  readonly frameIndex: number;
}

/** Set while the launch is at rest. */
export const focus = signal<Focus | undefined>(undefined);
export const frames = computed(() => focus.value?.thread.sourceFrames() ?? []);
export const frame = computed(() => frames.value.at(focus.value?.frameIndex ?? 0));
/** Why conditions were refused, by their text. */
export const refusedConditions = signal<ReadonlyMap<string, string>>(new Map());
/** Expressions to show at each stop. */
export const watches = signal<readonly string[]>([]);

/** The line that the call in focus has reached. */
export const currentPlace = computed((): Place | undefined => {
  const { value } = frame;
  return value && placeOf(project.peek(), { ...value.place, source: value.source });
});

let attached: Debugger | undefined;

export const locationOf = ({ file, line }: Place): CodeLocation => (isPtx(file) ? { ptxLine: line } : { file, line });

/** By default, the innermost call that is in the project's own files. */
export function focusOn(stop: Stop, thread: Thread, frameIndex?: number): void {
  const own = thread.sourceFrames().findIndex(({ source }) => sourcePlace(project.peek(), source));
  batch(() => {
    focus.value = { stop, thread, frameIndex: frameIndex ?? Math.max(0, own) };
    const file = currentPlace.value?.file ?? "";
    const isOwn = project.peek().files.some(({ name }) => name === file);
    if (isOwn) showFile(file);
  });
}

function setBreakpoints(tool: Debugger): void {
  for (const breakpoint of tool.breakpoints) tool.remove(breakpoint);
  const refused = new Map<string, string>();
  for (const { condition, ...place } of breakpoints.value) {
    try {
      tool.breakAt(locationOf(place), { condition: condition || undefined });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      // Passing over it would hide what was asked for.
      tool.breakAt(locationOf(place));
      refused.set(condition, error.message);
    }
  }
  refusedConditions.value = refused;
}

/** A debugger that follows the page's breakpoints until `ended` aborts. With none, it stops on entry. */
export function attachDebugger(build: Build, ended: AbortSignal, destination?: Destination): Debugger {
  moveToCode(build);
  const tool = new Debugger({
    stopOnEntry: breakpoints.peek().every(({ isIdle }) => isIdle),
    onStop(stop) {
      tool.stopOnEntry = false;
      if (ended.aborted) return;
      focusOn(stop, stop.thread);
      view.value = "Debugger";
    },
  });
  const unwatch = effect(() => {
    moveToCode(build);
    setBreakpoints(tool);
  });
  ended.addEventListener("abort", () => {
    unwatch();
    focus.value = undefined;
    attached = undefined;
  });
  attached = tool;
  if (destination) tool.runTo(destination.target, destination.at);
  return tool;
}

export function resume(how: StepUnit | "continue" | Destination): void {
  const [tool, before] = [attached, focus.peek()];
  if (!tool?.stop || !before) return;
  if (how === "continue") tool.continue();
  else if (typeof how === "object") tool.runTo(how.target, how.at);
  else tool.step(how, before.thread.state === "exited" ? before.stop.thread : before.thread);
  const leave = (): void => {
    if (focus.peek() === before) focus.value = undefined;
  };
  setTimeout(leave, QUICK_STEP_MS);
}

export function pause(): void {
  attached?.pause();
}

/** What the debugger makes of an expression, or why it cannot. */
export function attempt<T>(evaluate: () => T): T | string {
  try {
    return evaluate();
  } catch (error) {
    if (error instanceof UsageError) return error.message;
    throw error;
  }
}

export const evaluate = (expression: string): SourceValue | string =>
  attempt(() => frame.value?.evaluate(expression) ?? "the thread has exited");
