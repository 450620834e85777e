import { expect, test } from "vitest";
import { PlanCache } from "./plan-cache.ts";

test("a key finds its own plan, even where another has the same hash", () => {
  const cache = new PlanCache<string>();
  expect(cache.get([1, 2], () => "first")).toBe("first");
  expect(cache.get([1, 2], () => "again")).toBe("first");
  expect(cache.get([1, 2 + 2 ** 30], () => "second")).toBe("second");
  expect(cache.get([0, 1, 2], () => "third")).toBe("third");
});
