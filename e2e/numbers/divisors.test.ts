import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createContext } from "warploom";

const ptx = readFileSync(new URL("divisors.ptx", import.meta.url), "utf8");
const divisors = [3, 5, 7, 10, 14, 17, 19, 100, 641, 1000, 65537, 1000000007, 2147483647, -3, -7];

test("divisions by constants are exact beside the largest multiples of each", async () => {
  const dividends = divisors.flatMap((divisor) =>
    [0, 2 ** 31, 2 ** 32].flatMap((edge) => {
      const multiple = edge - (edge % Math.abs(divisor));
      return [edge, multiple, -multiple, divisor].flatMap((x) => [(x - 1) >>> 0, x >>> 0, (x + 1) >>> 0]);
    }),
  );
  const expected = dividends.flatMap((x) =>
    divisors.flatMap((d) => [x / (d >>> 0), x % (d >>> 0), (x | 0) / d, (x | 0) % d, (x >>> 3) / (d >>> 0)]),
  );
  using context = await createContext({ device: "webgpu" });
  const { by_constants } = (await context.loadModule(ptx)).kernels;
  const results = context.allocate(Uint32Array, expected.length);
  const inputs = context.allocate(Uint32Array, dividends.length);
  inputs.write(Uint32Array.from(dividends));
  context.queue.launch(by_constants, { grid: dividends.length / 36, block: 36 }, [inputs, results]);
  expect(await results.read()).toEqual(Uint32Array.from(expected));
});
