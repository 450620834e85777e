import { expect, test, vi } from "vitest";

test("without Symbol.dispose, a resource has the symbol that bundlers make `using` look for", async () => {
  const { dispose: _, ...older } = Object.getOwnPropertyDescriptors(Symbol);
  vi.stubGlobal("Symbol", Object.defineProperties(Symbol.bind(undefined), older));
  const { References, Resource } = await import("./resource.ts").finally(() => vi.unstubAllGlobals());
  const destroy = vi.fn();
  new (class extends Resource {})(new References("it", destroy))[Symbol.for("Symbol.dispose")]();
  expect(destroy).toHaveBeenCalledOnce();
});
