import { describe, expect, test } from "vitest";
import { createContext, UsageError } from "warploom";
import { runProgram } from "warploom/program";
import { packProgram } from "../../src/program/format.ts";
import { buildCase } from "./support.ts";

const program = await buildCase("mishaps.cu");
const run = (name, options = {}) => runProgram(program, { args: [name], context: { device: "emulator" }, ...options });

describe("a crash gets a plain message, and a shell's status", () => {
  test.each([
    ["null", 139, /read 4 bytes at 0x0, through a null pointer.*\n {2}in read_at.*\n {2}in main$/],
    ["wild", 139, /an address outside its memory\n {2}in read_at/],
    ["device", 139, /is device memory; copy it with cudaMemcpy/],
    ["freed-managed", 139, /is outside its memory/],
    ["function", 139, /a bad function pointer/],
    ["divide", 136, /divided an integer by zero\n {2}in divide/],
    ["trap", 132, /reached a trap.*\n {2}in main$/],
    ["recursion", 139, /stack overflowed; bound the recursion.*\n {2}in recurse\(int\)$/],
    ["large-array", 139, /stack overflowed.*large local arrays.*\n {2}in hog_the_stack/],
  ])("%s", async (name, status, message) => {
    const result = await run(name);
    expect(result).toMatchObject({ status, stdout: "started\n", stderr: `warploom: ${result.crash}\n` });
    expect(result.crash).toMatch(message);
  });

  test.each([
    ["assert", /argc == 7.*mishaps\.cu.*\n.*called abort\n {2}in main\n$/],
    ["throw", /nothing caught a C\+\+ exception/],
    ["new", /bad_alloc/],
  ])("%s aborts", async (name, message) => {
    const { status, stderr } = await run(name);
    expect(stderr).toMatch(message);
    expect(status).toBe(134);
  });

  test("malloc gives null when the memory is exhausted", async () => {
    expect(await run("malloc")).toMatchObject({
      status: 139,
      stdout: "started\n3 GiB\n",
      crash: expect.stringContaining("4 GiB at most"),
    });
  });

  test("a deep recursion that ends is none", async () => {
    expect(await run("deep")).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("a signal stops a program", () => {
  const silence = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };

  test.each(["loop", "chatter", "wait", "kernel"])("in an endless %s, and leaves its context usable", async (name) => {
    using context = await createContext({ device: "emulator" });
    const stop = new AbortController();
    const reason = new Error("enough");
    // That the timer fires shows that this thread is free.
    let timer: unknown;
    const onStdout = () => (timer ??= setTimeout(() => stop.abort(reason), 100));
    await expect(run(name, { context, onStdout, stdin: silence, signal: stop.signal })).rejects.toBe(reason);
    expect(await run("nothing", { context })).toMatchObject({ status: 99, stdout: "started\n" });
    await expect.poll(() => context.memoryUsage.allocations).toBe(0);
  });

  test("before it starts", async () => {
    await expect(run("loop", { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe("bad input is refused", () => {
  test.each([
    ["text", "int main() {}", /not WebAssembly; build one/],
    ["another module", Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0), /no warploom section/],
    ["no host code", packProgram(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0), []), /no memory section/],
    ["half a program", program.subarray(0, program.length >> 1), /ends too soon/],
  ])("%s", async (_, bytes, message) => {
    const refusal = await runProgram(bytes, { context: { device: "emulator" } }).catch((error) => error);
    expect(refusal).toBeInstanceOf(UsageError);
    expect(refusal.message).toMatch(message);
  });

  test("a later version of the format", async () => {
    const later = Buffer.from(program);
    later.write('{"version":2', later.lastIndexOf('{"version":1'));
    await expect(runProgram(later)).rejects.toThrow(/format version 2.*build it again/);
  });

  test.each([
    [{ args: "null" }, /args must be a list of strings/],
    [{ stdin: 5 }, /stdin must be a string/],
    [{ files: { a: "", "a/b": "" } }, /"a\/b" cannot be a file's path/],
    [{ folders: ["no such folder"] }, /there is no folder/],
    [{ onStdout: "log" }, /onStdout/],
    [{ signal: true }, /an AbortSignal/],
  ])("%j", async (options, message) => {
    await expect(run("nothing", options)).rejects.toThrow(message);
  });

  test("a second program on one context", async () => {
    using context = await createContext({ device: "emulator" });
    const first = run("nothing", { context });
    await expect(run("nothing", { context })).rejects.toThrow(/another program is running/);
    expect((await first).status).toBe(99);
  });
});
