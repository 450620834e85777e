import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newProject } from "./project.ts";
import { decodeProject, encodeProject } from "./share.ts";

// People have links like this one. It must open for ever.
const VERSION_1 = "1.eJyrVkouTUlUslLS11c4vFJJR6mgpELJSkmvLLWoODM_T8FCz0BJRyknsTQvOUPJSqm6VqkWAJqTD9c";

const linkTo = (version, json) => `${version}.${deflateSync(JSON.stringify(json)).toString("base64url")}`;

test("a version 1 link opens, even with a sentence's full stop after it", async () => {
  const files = [
    { name: "kernel.cu", content: "// é" },
    { name: "kernel.ptx", content: ".version 8.0" },
  ];
  expect(await decodeProject(VERSION_1)).toEqual(newProject("Shared kernel", files, { launch: "{}" }));
  expect((await decodeProject(`${VERSION_1}.`)).files).toEqual(files);
});

test("a version 1 link's CUDA is named as its PTX names it, and is alone if it has no PTX", async () => {
  const namesIn = async (cuda, ptx) =>
    (await decodeProject(linkTo(1, { cuda, ptx, launch: "" }))).files.map(({ name }) => name);
  expect(await namesIn("x", '.file 1 "/tmp/a b/saxpy.cu"')).toEqual(["saxpy.cu", "kernel.ptx"]);
  expect(await namesIn("x", "")).toEqual(["kernel.cu"]);
  expect(await namesIn("", "x")).toEqual(["kernel.ptx"]);
});

const settings = { name: "n", launch: "", args: "1 2", stdin: "in", flags: "-DX" };

test("a version 2 link has text and data", async () => {
  const files = [
    { name: "main.cu", text: "é" },
    { name: "data/a.bin", base64: "AP8=" },
  ];
  expect(await decodeProject(linkTo(2, { ...settings, files }))).toEqual({
    ...settings,
    files: [
      { name: "main.cu", content: "é" },
      { name: "data/a.bin", content: Uint8Array.of(0, 255) },
    ],
  });
});

test.each([[[]], [["a.cu", "a.cu"]], [["../a.cu"]], [[""]], [["launch.json"]]])(
  "a link whose files are called %j is refused",
  async (names) => {
    const files = names.map((name) => ({ name, text: "" }));
    await expect(decodeProject(linkTo(2, { ...settings, files }))).rejects.toThrow("damaged");
  },
);

test("any project survives a link, which needs no escaping", async () => {
  const text = fc.string({ unit: "binary" });
  const file = fc.record({ name: fc.constant("__proto__"), content: fc.oneof(text, fc.uint8Array()) });
  const projects = fc.record({ name: text, launch: text, args: text, stdin: text, flags: text, files: fc.tuple(file) });
  await fc.assert(
    fc.asyncProperty(projects, async (project) => {
      const code = await encodeProject(project);
      expect(encodeURIComponent(code)).toBe(code);
      expect(await decodeProject(code)).toEqual(project);
    }),
  );
});

test("a link that is cut anywhere is refused", async () => {
  for (let length = 0; length < VERSION_1.length; length++)
    await expect(decodeProject(VERSION_1.slice(0, length))).rejects.toThrow("damaged or was cut short");
});

test("a link from a later version says so", async () => {
  await expect(decodeProject("3.abcd")).rejects.toThrow("version 3");
});

test("a link that inflates past the limit is refused, and none is made", async () => {
  const bomb = deflateSync(Buffer.alloc(2 ** 26, " ")).toString("base64url");
  await expect(decodeProject(`1.${bomb}`)).rejects.toThrow("at most 8 MB");
  await expect(encodeProject(newProject("", [{ name: "a.cu", content: " ".repeat(2 ** 23) }]))).rejects.toThrow(
    "at most 8 MB",
  );
});
