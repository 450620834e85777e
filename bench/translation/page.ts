import { serveInPage } from "../../e2e/support/handler.ts";
import { baselineTarget } from "../../src/compiler/target.ts";
import { medianMs, translatorOf } from "./measure.ts";

export interface PageFigures {
  readonly kernels: number;
  readonly translateMs: number;
  readonly pipelineMs: number;
}

/** The kernels around the median whose pipelines are created. */
const SAMPLED = 9;

await serveInPage(async (modules: string[]): Promise<PageFigures> => {
  const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
  if (!device) throw new Error("there is no WebGPU adapter");
  const translators = modules.map((ptx) => translatorOf(ptx, baselineTarget));
  for (const translate of translators) translate();
  const timed = translators.map((translate) => ({ translate, ms: medianMs(translate, 3) })).sort((a, b) => a.ms - b.ms);
  const middle = timed.length >> 1;
  const pipelineTimes: number[] = [];
  for (const { translate } of timed.slice(middle - (SAMPLED >> 1)).slice(0, SAMPLED)) {
    const { wgsl } = translate();
    const start = performance.now();
    await device.createComputePipelineAsync({
      layout: "auto",
      compute: { module: device.createShaderModule({ code: wgsl }) },
    });
    pipelineTimes.push(performance.now() - start);
  }
  return {
    kernels: timed.length,
    translateMs: timed[middle].ms,
    pipelineMs: pipelineTimes.sort((a, b) => a - b)[SAMPLED >> 1],
  };
});
