import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const tests = ["src", "e2e"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
  .filter((path) => /(?:\.test|\.spec|runtime\/[\w-]+)\.ts$/.test(path))
  .map((path) => readFileSync(path, "utf8"))
  .join("\n");

test("each call that docs/porting.md offers as a counterpart appears in a test", () => {
  const rows = readFileSync("docs/porting.md", "utf8").match(/^\|.*/gm);
  const code = rows
    .flatMap(
      (row) =>
        row
          .split(" | ")
          .at(-1)
          .match(/`[^`]+`/g) ?? [],
    )
    .join(" ");
  const members = new Set(code.match(/\.[a-z]\w+|\b[a-z]\w+(?=\()/g));
  expect(members.size).toBeGreaterThan(100);
  const isUsed = (member) => new RegExp(`[.\\s{(]${member.replace(".", "")}[(:,.;)\\]\\s]`).test(tests);
  expect([...members].filter((member) => !isUsed(member))).toEqual([]);
});
