import { expect, test } from "vitest";
import type { Background } from "./background/background.ts";
import type { CompiledShader } from "./compiled-shader.ts";
import { type KnownValues, Specializer } from "./specialization.ts";

const compiled = (provisional: boolean) =>
  ({
    shader: { provisional, resumable: false },
    usesSlabs: false,
    logs: false,
    pipeline: { isReady: () => true, obstacle: () => undefined },
  }) as unknown as CompiledShader;

test("a provisional shader is compiled thoroughly at its second launch, for any arguments", async () => {
  const [first, thorough] = [compiled(true), compiled(false)];
  const tasks: Promise<void>[] = [];
  const asked: KnownValues[] = [];
  const background = { run: (task: () => Promise<void>) => tasks.push(task()) } as unknown as Background;
  const specializer = new Specializer(first, [0], background, async (known) => {
    asked.push(known);
    return thorough;
  });
  const launch = (argument: number) => specializer.choose(Uint32Array.of(argument), [argument, 1, 1]);
  expect([launch(1), asked.length]).toEqual([first, 0]);
  expect(launch(1)).toBe(first);
  await Promise.all(tasks);
  for (let argument = 1; argument < 100; argument++) expect(launch(argument)).toBe(thorough);
  expect(asked).toEqual([{ thorough: true }]);
});
