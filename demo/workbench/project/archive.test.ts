import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { packProject, unpackProject } from "./archive.ts";
import { newProject } from "./project.ts";

const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));

test("a project comes back from its archive as it was", () => {
  const files = [
    { name: "src/main.cu", content: "// é\r\n" },
    { name: "notes.txt", content: "text" },
    { name: "input.txt", content: Uint8Array.of(255, 0, 13) },
  ];
  const project = newProject("Mine", files, { launch: "{}", args: "1", stdin: "x", flags: "-DN", lesson: "race" });
  expect(unpackProject("other", packProject(project))).toEqual(project);
});

test("an archive of a folder of sources opens without the folder", () => {
  const { name, files } = unpackProject(
    "bfs",
    zipOf({ "bfs/main.cu": "a", "bfs\\data\\graph": "b", "__MACOSX/x": "", ".DS_Store": "", "bfs/.git/HEAD": "" }),
  );
  expect(name).toBe("bfs");
  expect(files).toEqual([
    { name: "main.cu", content: "a" },
    { name: "data/graph", content: strToU8("b") },
  ]);
});

test.each([
  [{ "a.txt": "" }, "no source file"],
  [{ "a.cu": "", "warploom-project.json": '{"version": 2}' }, "version 2"],
  [{ "a.cu": "", "warploom-project.json": '{"version": 1, "name": 7}' }, "damaged"],
  [{ "a.cu": "", "warploom-project.json": '{"version": 1,}' }, "its warploom-project.json is damaged"],
])("%j is refused", (files, why) => {
  expect(() => unpackProject("x", zipOf(files))).toThrow(why);
});

test("an archive that was cut short is refused", () => {
  expect(() => unpackProject("x", zipOf({ "a.cu": "a" }).subarray(0, 40))).toThrow("is no ZIP archive");
});
