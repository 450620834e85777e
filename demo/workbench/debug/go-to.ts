import { run } from "../run/runner.ts";
import { attempt, type Focus, focusOn, resume } from "./session.ts";

/**
 * Shows a thread of any block at the present line. The emulator cannot run backwards, so for a thread that may be past
 * the line the run starts again. Returns why not, if there is no such thread.
 */
export function goTo(
  { stop, thread: from }: Focus,
  block: readonly number[],
  thread: readonly number[],
): string | undefined {
  const found = attempt(() => ({ state: stop.blockState(block), other: stop.threadAt(thread) }));
  if (typeof found === "string") return found;
  const { state, other } = found;
  const place = from.place ?? stop.place;
  const isThisBlock = stop.thread.id.block.every((index, axis) => index === (block[axis] ?? 0));
  if (isThisBlock && other.place === place) return void focusOn(stop, other);
  const { source, pc } = place;
  const destination = {
    target: { block, thread, launch: stop.launchNumber },
    at: source && pc > 0 ? { file: source.file, line: source.line } : { function: place.function, pc },
  };
  const hasNotBegun = isThisBlock ? other.place?.pc === 0 && other.backtrace().length === 1 : state === "pending";
  if (hasNotBegun && stop.reason !== "fault") resume(destination);
  else run("Debug", destination);
  return undefined;
}
