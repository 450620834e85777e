import type { Context } from "../runtime/context.ts";
import { UsageError } from "../runtime/errors.ts";
import { checkEmulatorOptions, type EmulatorChanges } from "./options.ts";

const changeable: readonly string[] = ["externals", "workers", "instructionBudget"] satisfies (keyof EmulatorChanges)[];

/**
 * Changes settings for the launches that are enqueued or recorded from now on. A setting that is left out stays as it
 * is, and one that is `undefined` goes back to its default.
 */
export function configureEmulator(context: Context, changes: EmulatorChanges): void {
  if (context?.device?.kind !== "emulator")
    throw new UsageError('configureEmulator takes a context from createContext({ device: "emulator" })');
  context.core.checkUsable();
  checkEmulatorOptions(changes);
  const fixed = Object.keys(changes).find((name) => !changeable.includes(name));
  if (fixed) throw new UsageError(`emulator.${fixed} is fixed for a context; only ${changeable.join(", ")} can change`);
  context.core.backend.configure?.(changes);
}
