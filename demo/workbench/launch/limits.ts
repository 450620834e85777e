/** A few lines of a stranger's launch file could ask for enough to hang or crash the tab, where Stop is no help. */
import type { ArraySpec, LaunchFile } from "warploom/launch";
import { formatCount } from "../../ui/format.ts";

const MOST_MEGABYTES = 512;
const MOST_LAUNCHES = 10_000;

function megabytesOf({ type, values, length = values?.length ?? 0 }: ArraySpec): number {
  const bits = type === "ptr" ? 64 : Number(/\d+/.exec(type)?.[0]);
  return (length * bits) / 8 / 2 ** 20;
}

function checkTotal(amounts: readonly number[], most: number, unit: string): void {
  const total = Math.ceil(amounts.reduce((sum, amount) => sum + amount, 0));
  if (total <= most) return;
  const excess = `The launch file asks for ${formatCount(total)} ${unit}, and the playground allows ${formatCount(most)}`;
  throw new RangeError(`${excess}. Ask for less, or give the file to warploom run.`);
}

export function checkLimits({ buffers = {}, launches }: LaunchFile): void {
  const repeats = launches.map(({ repeat = 1 }) => repeat);
  checkTotal(Object.values(buffers).map(megabytesOf), MOST_MEGABYTES, "MB of buffers");
  checkTotal(repeats, MOST_LAUNCHES, "launches");
}
