import { createContext } from "warploom";

const BLOCKS = 256;
const shape = { grid: BLOCKS, block: 32 };

/** Drives the emulator as an application would, and says what happened. `device` is left out to test the fallback. */
export async function runScenario(ptx, device, triesForWorkers) {
  const seen = { fellBack: false, printed: "" };
  const context = await createContext({
    device,
    emulator: { workers: 3 },
    onFallback: () => (seen.fellBack = true),
    onPrint: (text) => (seen.printed += text),
  });
  const { kernels } = await context.loadModule(ptx);
  const [totals, clocks, sink, zero] = [6, BLOCKS, 32, 1].map((length) => context.allocate(Uint32Array, length));
  const failureOf = (...launch) =>
    context.queue.launch(...launch).then(
      () => "none",
      (error) => error.fault?.kind ?? error.name,
    );

  // Each thread has a clock of its own, which on one thread can only rise from block to block.
  let usedWorkers = false;
  for (let tries = 0; tries < triesForWorkers && !usedWorkers; tries++) {
    seen.printed = "";
    totals.fill(0);
    context.queue.launch(kernels.tally, shape, [totals, clocks, sink]);
    usedWorkers = (await clocks.read()).some((time, block, all) => time < all[block - 1]);
  }
  const [, wideHigh, narrow, , guarded] = await totals.read();
  const outcome = {
    device: context.device.kind,
    fellBack: seen.fellBack,
    usedWorkers,
    totals: [wideHigh, narrow, guarded],
    printedInOrder: seen.printed === Array.from({ length: BLOCKS }, (_, block) => `${block} `).join(""),
    overrun: await failureOf(kernels.overrun, shape, [clocks]),
    stuck: await failureOf(kernels.stuck, shape, [zero, sink]),
    // The timer can fire only if the launch leaves the thread to others.
    endless: await failureOf(kernels.endless, { ...shape, signal: AbortSignal.timeout(200) }, [sink]),
  };
  context.dispose();
  return outcome;
}
