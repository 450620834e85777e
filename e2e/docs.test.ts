// Type-checks and runs the `ts` and `js` blocks of the README and docs/. docs/testing.md has the conventions.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { format } from "node:util";
import { afterAll, expect, test, vi } from "vitest";
import { parseLaunchFile } from "warploom/launch";
import { canCompile } from "./support/cuda.ts";

const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md") && existsSync(path),
);

const blocks = pages.flatMap((page) => {
  const text = readFileSync(page, "utf8");
  return Array.from(text.matchAll(/^```(\w+) ?(\w*)\n([\s\S]*?)^```/gm), ({ 1: language, 2: mode, 3: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return { page, line, language, mode, code };
  });
});

const folder = resolve(`.cache/docs-${process.pid}`);
mkdirSync(folder, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));
for (const name of ["saxpy.cu", "saxpy.ptx"]) cpSync(`examples/script-page/${name}`, join(folder, name));
const hasCompiler = await canCompile();

const samples = [];
for (const block of blocks.filter(({ language, mode }) => /^[tj]s$/.test(language) && mode !== "fragment")) {
  if (block.mode === "continued") samples.at(-1).code += block.code;
  else samples.push({ ...block, file: join(folder, `${basename(block.page, ".md")}-${block.line}.${block.language}`) });
}
for (const { file, code } of samples) {
  writeFileSync(file, `${hasCompiler ? code : code.replaceAll("./saxpy.cu", "./saxpy.ptx")}\nexport {};\n`);
}

test("the README has an example", () => {
  expect(samples.map(({ page }) => page)).toContain("README.md");
});

test("the samples type-check", () => {
  const config = { extends: "../../tsconfig.json", include: ["*.ts", "../../client.d.ts"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const { stdout, status } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", folder], {
    encoding: "utf8",
  });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test.each(samples)("$page:$line runs", async ({ file, code }) => {
  const printed = [];
  const log = vi.spyOn(console, "log").mockImplementation((...values) => printed.push(format(...values)));
  await import(file).finally(() => log.mockRestore());
  for (const [, promised] of code.matchAll(/\/\/ prints: (.*)/g)) expect(printed.join("\n")).toContain(promised);
});

test("the launch files are valid", () => {
  const files = blocks.filter(({ language, code }) => language === "json" && code.includes('"launches"'));
  expect(files).not.toHaveLength(0);
  for (const { page, code } of files) parseLaunchFile(code, page);
});

const proseOf = (page) => readFileSync(page, "utf8").replace(/^```[\s\S]*?^```/gm, "");

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("links lead to files and headings that exist", () => {
  const broken = pages.flatMap((page) =>
    Array.from(
      proseOf(page)
        .replace(/`[^`\n]*`/g, "")
        .matchAll(/\]\((?!\w+:)(([^)#]*)#?([^)]*))\)/g),
    )
      .filter(({ 2: path, 3: anchor }) => {
        const target = path ? resolve(page, "..", path) : page;
        return !existsSync(target) || (anchor !== "" && !anchorsOf(target).includes(anchor));
      })
      .map(([, link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
