// api/released has the reports of the last release, and `npm run api` holds those in api/ to the code.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { lossesBetween } from "./losses.ts";

/** Changes that keep every old call working in a way that the comparison cannot see: today's text, and the old. */
const equivalents = [
  // By default every string is such a key.
  ['string & keyof Types["symbols"]', "string"],
];

const read = (path) => readFileSync(`api/${path}`, "utf8");

test.each(readdirSync("api/released"))("%s has only gained since the release", (name) => {
  const current = equivalents.reduce((text, [now, before]) => text.replaceAll(now, before), read(name));
  expect(lossesBetween(read(`released/${name}`), current)).toEqual([]);
});

const released = read("released/warploom.api.md");

test.each([
  ["export class Context ", "class Context ", "class Context"],
  ["export function createContext(", "export function openContext(", "function createContext"],
  ["    flush(): void;\n", "", "CommandTarget: flush"],
  ["createContext(options?:", "createContext(options:", "function createContext"],
  ["finish(): Promise<void>", "finish(timeout: number): Promise<void>", "CommandTarget: finish"],
  ["subarray(begin?: number, end?: number)", "subarray(begin?: number)", "DeviceArray: subarray"],
  ["get address(): bigint", "get address(): number", "DeviceArray: get address"],
  ['"auto" | "webgpu" | ', '"auto" | ', "ContextOptions: readonly device"],
  [
    "    readonly exact?: boolean;",
    "    readonly exact?: boolean;\n    readonly key: string;",
    "ContextOptions: readonly key",
  ],
  ["        readonly into?: NoInfer<T>;\n", "", "CommandTarget: read"],
])("%j becoming %j is a loss", (before, now, loss) => {
  expect(lossesBetween(released, released.replace(before, now))).toEqual([expect.stringContaining(loss)]);
});

test.each([
  ["    flush(): void;", "    flush(now?: boolean): void;\n    drain(): void;"],
  ['"auto" | "webgpu" | ', '"auto" | "webgl" | "webgpu" | '],
  ["subarray(begin?:", "subarray(first?:"],
  ["Module<S extends Signatures = Signatures>", "Module<S extends Signatures = Signatures, T = unknown>"],
])("%j becoming %j is a gain", (before, now) => {
  expect(released).toContain(before);
  expect(lossesBetween(released, released.replace(before, now))).toEqual([]);
});
