// In a page, host code waits by suspending rather than by blocking, so its crashes and its stopping take another path.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import { bundle } from "../../scripts/bundle.mjs";
import { buildProgram } from "../../src/toolchain/compile.ts";

const sources = { mishaps: "cases/mishaps.cu", system: "cases/system.c", managed: "host-managed-turns/main.cu" };
let page: Page;

test.beforeAll(async ({ browser }) => {
  // The first run on a machine builds the C library.
  test.setTimeout(900_000);
  const programs = {};
  for (const [name, path] of Object.entries(sources)) {
    programs[name] = Buffer.from((await buildProgram([`e2e/whole-programs/${path}`])).program).toString("base64");
  }
  page = await browser.newPage();
  await page.evaluate(
    async ([script, programs]) => {
      const { runProgram } = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
      globalThis.run = (name, args, options) =>
        runProgram(Uint8Array.fromBase64(programs[name]), { args, context: { device: "emulator" }, ...options });
    },
    [await bundle(resolve("src/program/index.ts"), "browser"), programs],
  );
});
test.afterAll(() => page.close());

for (const [name, status, message] of [
  ["device", 139, /is device memory.*\n {2}in read_at/],
  ["divide", 136, /divided an integer by zero/],
  ["recursion", 139, /stack overflowed/],
  ["large-array", 139, /stack overflowed/],
  ["malloc", 139, /4 GiB at most/],
  ["throw", 134, /nothing caught a C\+\+ exception/],
]) {
  test(`the crash ${name} gets a plain message`, async () => {
    const result = await page.evaluate((name) => run("mishaps", [name]), name);
    expect(result).toMatchObject({ status, crash: expect.stringMatching(message) });
  });
}

for (const name of ["loop", "chatter", "kernel"]) {
  test(`an endless ${name} leaves the page free to stop it`, async () => {
    const outcome = await page.evaluate((name) => {
      const stop = new AbortController();
      let timer: unknown;
      const onStdout = () => (timer ??= setTimeout(() => stop.abort("stopped"), 100));
      return run("mishaps", [name], { onStdout, signal: stop.signal }).catch(String);
    }, name);
    expect(outcome).toBe("stopped");
  });
}

test("a program waits for input, for the clock and for managed pages", async () => {
  const outcome = await page.evaluate(async () => {
    let shown = "";
    async function* user() {
      yield shown === "A number? " ? "21\n" : "0\n";
    }
    await run("system", ["ask"], { stdin: user(), onStdout: (bytes) => (shown += new TextDecoder().decode(bytes)) });
    return { shown, slept: JSON.parse((await run("system", ["clocks"])).stdout)[2], managed: await run("managed", []) };
  });
  expect(outcome.shown).toBe("A number? Twice that is 42.\n");
  expect(outcome.slept).toBeGreaterThan(0.049);
  const expected = readFileSync("e2e/whole-programs/host-managed-turns/expected.json", "utf8");
  expect(outcome.managed).toMatchObject(JSON.parse(expected));
});
