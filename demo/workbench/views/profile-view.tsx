import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ProfileCounts } from "warploom/emulator";
import { Segmented } from "../../ui/controls.tsx";
import { formatCount } from "../../ui/format.ts";
import { lastGoodBuild } from "../build/builder.ts";
import { textOf } from "../project/project.ts";
import { project } from "../project/state.ts";
import { profileRows } from "./profile-rows.ts";
import { reveal } from "./view.ts";

const MOST_ROWS = 300;

const columns: readonly {
  title: string;
  about: string;
  text(row: ProfileCounts): string;
  isBad?(row: ProfileCounts): boolean;
}[] = [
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

const cellsOf = (counts: ProfileCounts): VNode[] =>
  columns.map(({ title, text, isBad }) => (
    <td key={title} class={isBad?.(counts) ? "bad" : undefined}>
      {text(counts)}
    </td>
  ));

export function ProfileView({ total }: { readonly total: ProfileCounts }): VNode {
  const wanted = useSignal<"CUDA" | "PTX">("CUDA");
  const language = profileRows.CUDA.value.length > 0 ? wanted.value : "PTX";
  const texts = new Map([
    ...(lastGoodBuild.value?.modules ?? []).map(({ file, ptx }) => [file, ptx.split("\n")] as const),
    ...project.value.files.map((file) => [file.name, textOf(file).split("\n")] as const),
  ]);
  const rows = profileRows[language].value.toSorted((a, b) => b.share - a.share).slice(0, MOST_ROWS);
  return (
    <div class="scroller">
      <table class="numbers profile" aria-label="Profile">
        <thead>
          <tr>
            <th>
              <Segmented
                label="Lines of"
                options={["CUDA", "PTX"]}
                value={language}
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
                <button type="button" title={`${row.file}:${row.line}`} onClick={() => reveal(row)}>
                  <small>{row.line}</small> {texts.get(row.file)?.[row.line - 1]}
                </button>
              </th>
              {cellsOf(row)}
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">All launches</th>
            {cellsOf(total)}
          </tr>
        </tfoot>
      </table>
      <dl class="glossary">
        {columns.map(({ title, about }) => (
          <div key={title}>
            <dt>{title}</dt> <dd>{about}.</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
