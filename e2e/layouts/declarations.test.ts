import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { warploom } from "warploom/vite";

test("the declarations reject wrong elements, missing fields and misspelt symbols, if layouts are asked for", async () => {
  const folder = resolve(`.cache/declarations-${process.pid}`);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, layouts] of Object.entries({ "uses-layouts": true, "uses-no-layouts": undefined })) {
    const root = join(folder, name);
    mkdirSync(root, { recursive: true });
    for (const file of ["sim.cu", `${name}.ts`]) cpSync(join("e2e/layouts", file), join(root, file));
    const server = await createServer({
      root,
      configFile: false,
      logLevel: "silent",
      plugins: [warploom({ compiler: "builtin", declarations: true, layouts })],
      server: { middlewareMode: true, ws: false, watch: null },
    });
    await server.transformRequest("/sim.cu").finally(() => server.close());
  }
  // The declarations themselves are checked only without skipLibCheck.
  const compilerOptions = { skipLibCheck: false };
  const config = { extends: "../../tsconfig.json", compilerOptions, include: ["*/*.ts"] };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["node_modules/typescript/bin/tsc", "-p", folder, "--listFiles"],
    {
      encoding: "utf8",
    },
  );
  expect(stdout, stderr).toContain("uses-layouts/sim.cu.d.ts");
  expect(stdout.split("\n").filter((line) => /error TS/.test(line) && !line.includes("node_modules"))).toEqual([]);
}, 600_000);
