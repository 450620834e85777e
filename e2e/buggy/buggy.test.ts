import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { EmulatorFault } from "warploom/emulator";
import { runCase } from "../emulator/run-case.ts";
import { findCases } from "../support/corpus.ts";

/** The kind of report that each line marked `// bug: KIND` should get. */
function markedLines(folder) {
  const lines = readFileSync(join(folder, "kernel.cu"), "utf8").split("\n");
  return lines.flatMap((text, index) => {
    const kind = /\/\/ bug: (\S+)/.exec(text)?.[1];
    return kind ? [{ kind, line: index + 1 }] : [];
  });
}

async function reportsOf(name, folder, ptx) {
  const checkers = name.startsWith("unwritten") ? ["unwritten"] : true;
  try {
    await runCase(folder, { emulator: { checkers } }, ptx);
    return [];
  } catch (error) {
    if (error instanceof EmulatorFault) return error.reports;
    throw error;
  }
}

/** A deadlock's other party is only a hint. */
const linesOf = (reports) =>
  reports.flatMap(({ kind, place, other }) =>
    [place, ...(other && kind !== "deadlock" ? [other.place] : [])].map(({ source }) => ({ kind, line: source.line })),
  );

/**
 * compute-sanitizer has no check for deadlocks, races in global memory or with atomics, uninitialised memory that is
 * not global, the bounds of one shared array, or the mask of a shuffle.
 */
const beyondSanitizer = /^(correct|deadlock|uninitialised|race-(global|missing|block|read)|bounds-next|mask-not)/;

describe.each(findCases(import.meta.dirname))("$name", ({ name, folder }) => {
  const marked = markedLines(folder);
  const modules = readdirSync(folder).filter((file) => file.endsWith(".ptx"));

  it.each(modules)("%s is reported at the marked lines and nowhere else", async (ptx) => {
    const reports = await reportsOf(name, folder, ptx);
    const found = linesOf(
      name === "barrier-inside-guard" ? reports.map((report) => ({ ...report, other: undefined })) : reports,
    );
    expect(new Set(found.map(JSON.stringify))).toEqual(new Set(marked.map(JSON.stringify)));
    for (const { kind, memory } of reports) {
      if (!/deadlock|barrier|mask/.test(kind)) expect(memory.allocation).not.toBe("");
    }
  });

  if (beyondSanitizer.test(name)) return;
  it("is found by compute-sanitizer at the same lines", () => {
    const { lines } = JSON.parse(readFileSync(join(folder, "compute-sanitizer.json"), "utf8"));
    expect(lines).not.toEqual([]);
    expect(marked.map(({ line }) => line)).toEqual(expect.arrayContaining(lines));
  });
});
