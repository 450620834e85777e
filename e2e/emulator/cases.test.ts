import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { compareResults, parseResults } from "warploom/launch";
import { findCorpusFiles } from "../support/corpus.ts";
import { runCase } from "./run-case.ts";

// These hold the emulator to behaviour of the hardware that PTX does not promise, so they are not in the corpus.
it.each(findCorpusFiles([], join(import.meta.dirname, "cases")))(
  "$name gives NVIDIA's result",
  async ({ folder, ptx }) => {
    const results = await runCase(folder, {}, ptx);
    expect(compareResults(results.file, results, parseResults(await readFile(join(folder, "expected.json"))))).toEqual(
      [],
    );
  },
);
