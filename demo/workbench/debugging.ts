import { effect, signal } from "@preact/signals";
import { Debugger, type StepUnit, type Stop } from "warploom/emulator";
import type { Cursor } from "../code/line-links.ts";

export const breakpoints = signal<readonly Cursor[]>([]);
/** Where the launch is at rest, if it is. */
export const stop = signal<Stop | undefined>(undefined);

let attached: Debugger | undefined;

export function toggleBreakpoint(at: Cursor): void {
  const others = breakpoints.value.filter(({ pane, line }) => pane !== at.pane || line !== at.line);
  breakpoints.value = others.length < breakpoints.value.length ? others : [...others, at];
}

/** A debugger that follows the page's breakpoints until `ended` aborts. With none, it stops on entry. */
export function attachDebugger(ended: AbortSignal): Debugger {
  const tool = new Debugger({
    stopOnEntry: breakpoints.value.length === 0,
    onStop(at) {
      tool.stopOnEntry = false;
      stop.value = at;
    },
  });
  const unwatch = effect(() => {
    for (const breakpoint of tool.breakpoints) tool.remove(breakpoint);
    for (const { pane, line } of breakpoints.value) tool.breakAt(pane === "PTX" ? { ptxLine: line } : { line });
  });
  ended.addEventListener("abort", () => {
    unwatch();
    stop.value = undefined;
  });
  attached = tool;
  return tool;
}

export function resume(how: StepUnit | "continue"): void {
  if (!attached?.stop) return;
  if (how === "continue") {
    stop.value = undefined;
    attached.continue();
  } else {
    // A step is over too soon to be worth blanking the panel for.
    attached.step(how);
  }
}
