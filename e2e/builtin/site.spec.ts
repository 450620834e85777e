// The built-in compiler in browsers, from a static site that the Vite plugin builds.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Page } from "@playwright/test";
import { warploom } from "../../src/vite/index.ts";
import { type Site, serveCompilerSite } from "../support/compiler-site.ts";
import { findFirefox, openInFirefox } from "../support/remote-browser.ts";
import { expect, test, withDevServer } from "../support/test.ts";

const PROGRAMS = "e2e/whole-programs";
const names = process.env.WARPLOOM_ALL_PROGRAMS
  ? readdirSync(PROGRAMS).filter((name) => name.startsWith("host-"))
  : ["host-vector-add", "host-multi-file", "host-files-stdin"];
const squares = { stdout: "1 4 9\n", status: 0 };

let site: Site;
/** The tests share a page, so that clang is loaded and warmed up once. */
let page: Page;

async function open(context, url = site.url) {
  const opened = await context.newPage();
  await opened.goto(url);
  await opened.waitForFunction("window.app");
  return opened;
}

test.beforeAll(async ({ browser }) => {
  // The first run on a machine builds the C and C++ libraries.
  test.setTimeout(900_000);
  site = await serveCompilerSite();
  page = await open(await browser.newContext());
});
test.afterAll(async () => {
  await page.context().close();
  await site.close();
});

function textsIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

test("a program that Vite built runs without the compiler", async ({ context }) => {
  const requested = [];
  context.on("request", (request) => requested.push(request.url()));
  expect(await (await open(context)).evaluate("app.runBuilt()")).toEqual(squares);
  expect(requested.filter((url) => url.includes("warploom-compiler"))).toEqual([]);
});

for (const name of names) {
  test(`${name} compiles, and prints what it prints on NVIDIA`, async () => {
    const files = textsIn(join(PROGRAMS, name));
    const { sources, flags, args, stdin } = JSON.parse(files["program.json"]);
    const runOptions = { args, stdin, files, context: { device: "webgpu" } };
    const outcome = await page.evaluate((given) => app.buildAndRun(...given), [files, { sources, flags }, runOptions]);
    expect(outcome).toEqual(JSON.parse(files["expected.json"]));
  });
}

test("errors and warnings have their lines, and a build can be stopped", async () => {
  const outcome = await page.evaluate(async () => {
    const compiler = await app.compiler();
    const stop = new AbortController();
    const onProgress = () => stop.abort(new Error("stopped"));
    return {
      stopped: await compiler.build({ "a.cu": app.source }, { signal: stop.signal, onProgress }).catch(String),
      error: await compiler.compile("\nnonsense;").catch(({ name, diagnostics }) => ({ name, diagnostics })),
      compiled: await compiler.compile("#warning mind\n__global__ void k() {}"),
    };
  });
  expect(outcome).toMatchObject({
    stopped: "Error: stopped",
    error: { name: "CudaCompileError", diagnostics: [{ file: "kernel.cu", line: 2, severity: "error" }] },
    compiled: { ptx: expect.stringContaining(".entry _Z1kv"), diagnostics: [{ line: 1, severity: "warning" }] },
  });
});

test("a second visit downloads and precompiles nothing", async () => {
  const visit = async () => {
    await page.reload();
    await page.waitForFunction("window.app");
    expect(await page.evaluate('app.buildAndRun({ "main.cu": app.source })')).toEqual(squares);
    return page.evaluate("[crossOriginIsolated, ...app.steps]");
  };
  // Earlier programs may have pushed this one's precompiled header out of the cache.
  await visit();
  expect(await visit()).toEqual([false, "Compiling", "Linking"]);
});

test("a site without the compiler's files says how to serve them", async () => {
  const message = await page.evaluate(() => app.createCudaCompiler({ assets: "elsewhere" }).catch(String));
  expect(message).toMatch(/elsewhere\/manifest.json \(status 404\).*serveCompiler/);
});

test("the dev server serves the compiler and built programs", ({ context }) =>
  withDevServer({ root: site.root, configFile: false, plugins: [warploom({ serveCompiler: true })] }, async (url) => {
    const served = await open(context, url);
    expect(await served.evaluate("app.runBuilt()")).toEqual(squares);
    const ptx = await served.evaluate("app.compiler().then((it) => it.compile(app.source)).then(({ ptx }) => ptx)");
    expect(ptx).toContain(".entry _Z6squarePi");
  }));

test("a program compiles and runs in Firefox", async () => {
  test.skip(!findFirefox() && !process.env.CI, "needs Firefox 153 or later");
  test.setTimeout(600_000);
  const reported = new Promise((resolve) => {
    site.server.httpServer.prependListener("request", ({ url }) => {
      const outcome = new URL(url, site.url).searchParams.get("outcome");
      if (outcome) resolve(JSON.parse(outcome));
    });
  });
  const firefox = await openInFirefox(`${site.url}?report`, "swiftshader");
  expect(await Promise.race([reported, firefox.ended]).finally(() => firefox.close())).toEqual(squares);
});
