import { computed, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ProfileRow } from "warploom/emulator";
import { Segmented } from "../ui/controls.tsx";
import { formatCount } from "../ui/format.ts";
import { freshOutcome } from "./runner.ts";
import { cudaLines, cursor, project } from "./session.ts";

const MOST_ROWS = 300;

interface Row extends ProfileRow {
  readonly line: number;
  /** Of all the instructions that warps executed. */
  readonly share: number;
}

function rowsOf(of: "ptx" | "source"): Row[] {
  const profiler = freshOutcome.value?.profiler;
  if (!profiler) return [];
  const total = profiler.total.warpInstructions;
  return profiler
    .lines(of)
    .map((row) => {
      const { ptxLine } = row.place;
      return {
        ...row,
        line: of === "ptx" ? ptxLine : cudaLines.value[ptxLine - 1],
        share: row.warpInstructions / total,
      };
    })
    .filter(({ line }) => line > 0);
}

export const profileRows = { CUDA: computed(() => rowsOf("source")), PTX: computed(() => rowsOf("ptx")) };

const columns: readonly { title: string; about: string; text(row: Row): string; isBad?(row: Row): boolean }[] = [
  { title: "Instructions", about: "Executed by warps", text: (row) => formatCount(row.warpInstructions) },
  {
    title: "Lanes",
    about: "How many of a warp's 32 were active, on average",
    text: (row) => (row.threadInstructions / row.warpInstructions).toFixed(1),
    isBad: (row) => row.threadInstructions < 16 * row.warpInstructions,
  },
  {
    title: "Divergences",
    about: "Branches that sent a warp's lanes different ways",
    text: (row) => (row.divergentBranches ? formatCount(row.divergentBranches) : ""),
  },
  {
    title: "Bank conflicts",
    about: "Extra passes over shared memory",
    text: (row) => (row.sharedRequests ? formatCount(row.bankConflicts) : ""),
    isBad: (row) => row.bankConflicts > 0,
  },
  {
    title: "Coalesced",
    about: "The share of the global memory sectors touched that were needed",
    text: (row) => (row.globalRequests ? `${Math.round((100 * row.idealSectors) / row.sectors)}%` : ""),
    isBad: (row) => row.sectors > 1.5 * row.idealSectors,
  },
];

export function ProfileView(): VNode {
  const wanted = useSignal<"CUDA" | "PTX">("CUDA");
  const pane = profileRows.CUDA.value.length > 0 ? wanted.value : "PTX";
  const texts = (pane === "CUDA" ? project.value.cuda : project.value.ptx).split("\n");
  const rows = profileRows[pane].value.toSorted((a, b) => b.share - a.share).slice(0, MOST_ROWS);
  return (
    <div class="scroller">
      <table class="numbers profile" aria-label="Profile">
        <thead>
          <tr>
            <th>
              <Segmented
                label="Lines of"
                options={["CUDA", "PTX"]}
                value={pane}
                onChange={(chosen) => {
                  wanted.value = chosen;
                }}
              />
            </th>
            {columns.map(({ title, about }) => (
              <th key={title} title={about}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              <th scope="row">
                <button
                  type="button"
                  onClick={() => {
                    cursor.value = { pane, line: row.line };
                  }}
                >
                  <small>{row.line}</small> {texts[row.line - 1]}
                </button>
              </th>
              {columns.map(({ title, text, isBad }) => (
                <td key={title} class={isBad?.(row) ? "bad" : undefined}>
                  {text(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
