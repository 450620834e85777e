import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeEach, expect, test, vi } from "vitest";
import { DiskCache } from "./cache.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "warploom-cache-"));
  vi.stubEnv("WARPLOOM_CACHE", folder);
  return () => rmSync(folder, { recursive: true });
});

const longAgo = (path, minutes) => utimesSync(path, 0, Date.now() / 1000 - 60 * minutes);

test("an entry that many want at once is made once", async () => {
  const make = vi.fn(() => setTimeout(50, Uint8Array.of(7)));
  const entries = await Promise.all([1, 2, 3].map(() => new DiskCache("a", 100).getOrMake("key", make)));
  expect(entries.map(([first]) => first)).toEqual([7, 7, 7]);
  expect(make).toHaveBeenCalledOnce();
});

test("a failure leaves nothing behind", async () => {
  await expect(new DiskCache("a", 100).getOrMake("key", () => Promise.reject(new Error("no")))).rejects.toThrow("no");
  expect(readdirSync(join(folder, "a"))).toEqual([]);
});

test("the lock of a process that died is taken over", async () => {
  mkdirSync(join(folder, "a"));
  writeFileSync(join(folder, "a", "key.lock"), "");
  longAgo(join(folder, "a", "key.lock"), 5);
  expect(await new DiskCache("a", 100).getOrMake("key", async () => Uint8Array.of(1))).toHaveLength(1);
});

test("a full cache drops what was used longest ago", async () => {
  const cache = new DiskCache("a", 100);
  for (const [key, minutes] of [
    ["used", 2],
    ["unused", 1],
  ]) {
    await cache.put(key, new Uint8Array(40));
    longAgo(join(folder, "a", key), minutes);
  }
  await cache.get("used");
  await cache.put("new", new Uint8Array(40));
  expect(readdirSync(join(folder, "a")).sort()).toEqual(["new", "used"]);
});

test("a folder that cannot be written is named, with the remedy", async () => {
  writeFileSync(join(folder, "a"), "");
  await expect(new DiskCache("a/b", 100).getOrMake("key", async () => Uint8Array.of(1))).rejects.toThrow(
    "WARPLOOM_CACHE",
  );
});
