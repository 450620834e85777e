import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeProject, encodeProject } from "./share.ts";

// People have links like this one. It must open for ever.
const VERSION_1 = "1.eJyrVkouTUlUslLS11c4vFJJR6mgpELJSkmvLLWoODM_T8FCz0BJRyknsTQvOUPJSqm6VqkWAJqTD9c";

test("a version 1 link opens, even with a sentence's full stop after it", async () => {
  const project = { cuda: "// é", ptx: ".version 8.0", launch: "{}" };
  expect(await decodeProject(VERSION_1)).toEqual(project);
  expect(await decodeProject(`${VERSION_1}.`)).toEqual(project);
});

test("any text survives a link, which needs no escaping", async () => {
  const text = fc.string({ unit: "binary" });
  await fc.assert(
    fc.asyncProperty(fc.record({ cuda: text, ptx: text, launch: text }), async (project) => {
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
  await expect(decodeProject("2.abcd")).rejects.toThrow("version 2");
});

test("a link that inflates past the limit is refused, and none is made", async () => {
  const bomb = deflateSync(Buffer.alloc(2 ** 26, " ")).toString("base64url");
  await expect(decodeProject(`1.${bomb}`)).rejects.toThrow("at most 8 MB");
  await expect(encodeProject({ cuda: "", ptx: " ".repeat(2 ** 23), launch: "" })).rejects.toThrow("at most 8 MB");
});
