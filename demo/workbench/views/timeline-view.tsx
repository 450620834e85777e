import type { VNode } from "preact";
import type { Trace } from "warploom";
import { formatCount } from "../../ui/format.ts";
import { Timeline } from "../../ui/timeline.tsx";
import { displayName } from "../build/inspection.ts";
import type { LaunchRecord } from "../run/outcome.ts";

interface TimelineViewProps {
  readonly trace: Trace;
  readonly launches: readonly LaunchRecord[];
}

const transfers = new Map([
  ["write", "copy to device"],
  ["read", "copy to host"],
]);

const formatSizes = (sizes: readonly number[]): string =>
  sizes.filter((_, axis) => axis === 0 || sizes.slice(axis).some((size) => size > 1)).join(" × ");

/** When each command ran, and the shapes that each kernel was launched in. */
export function TimelineView({ trace, launches }: TimelineViewProps): VNode {
  const rows = new Set(
    launches.map(({ kernel, grid, block }) => {
      const threads = [...grid, ...block].reduce((a, b) => a * b);
      return [displayName(kernel), formatSizes(grid), formatSizes(block), formatCount(threads)].join("\n");
    }),
  );
  return (
    <div class="scroller">
      <div class="output">
        <Timeline trace={trace} nameOf={(label) => transfers.get(label) ?? displayName(label)} />
      </div>
      {rows.size > 0 && (
        <table class="numbers launch-list" aria-label="Launches">
          <thead>
            <tr>
              {["Kernel", "Grid", "Block", "Threads"].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows].map((row) => (
              <tr key={row}>
                {row.split("\n").map((text, column) => (
                  <td key={column}>{text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
