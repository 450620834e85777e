import fc from "fast-check";
import { expect, test } from "vitest";
import { launchFile, sample } from "../../e2e/fuzz/launch.ts";
import { LaunchFileError } from "./format.ts";

const words = [...new Set(JSON.stringify(sample).match(/\w+/g)), "__proto__", "constructor", "toString", "", "-0x1"];
const value = fc.oneof(
  fc.constantFrom(...words),
  fc.integer({ min: -2, max: 300 }),
  fc.double(),
  fc.jsonValue({ maxDepth: 2 }),
);

function objectsIn(node) {
  return typeof node === "object" && node ? [node, ...Object.values(node).flatMap(objectsIn)] : [];
}

/** Still JSON, with some keys replaced, added or removed. */
const reshaped = fc
  .array(fc.tuple(fc.nat(), fc.oneof(fc.nat(), fc.constantFrom(...words)), fc.option(value, { nil: undefined })), {
    minLength: 1,
    maxLength: 3,
  })
  .map((edits) => {
    const file = structuredClone(sample);
    for (const [where, which, replacement] of edits) {
      const objects = objectsIn(file);
      const object = objects[where % objects.length];
      const keys = Object.keys(object);
      const key =
        typeof which === "string" && !Array.isArray(object) ? which : keys[(Number(which) || 0) % keys.length];
      Object.defineProperty(object, key, { value: structuredClone(replacement), enumerable: true, configurable: true });
    }
    return JSON.stringify(file, undefined, 1);
  });

const read = (text) => launchFile.read(Buffer.from(text)) as Promise<void>;

test("the sample is valid", () => expect(read(JSON.stringify(sample))).resolves.toBeUndefined());

test("launch files with keys changed raise only LaunchFileError", { timeout: 60_000 }, () => {
  const property = fc.asyncProperty(reshaped, (text) =>
    read(text).catch((error) => {
      if (!(error instanceof LaunchFileError)) throw error;
    }),
  );
  return fc.assert(property, { numRuns: 2000, seed: 1 });
});
