/** How projects are run. Links do not carry these, so that a stranger cannot lift a limit. */
import { signal } from "@preact/signals";
import { LOOP_BUDGET } from "../../app/device.ts";

export const loopBudgets = [LOOP_BUDGET, 2 ** 24, 2 ** 28, undefined];
export const loopBudget = signal<number | undefined>(LOOP_BUDGET);
export const baseline = signal(false);

export function raiseLoopBudget(): void {
  loopBudget.value = loopBudgets[loopBudgets.indexOf(loopBudget.value) + 1];
}
