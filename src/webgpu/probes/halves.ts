import { buildProbe, runProbe } from "./run.ts";

const PATTERNS = 65536;

const code = `enable f16;
struct Data {
  words: array<u32, ${PATTERNS}>,
  halves: array<f16, ${PATTERNS}>,
}
@group(0) @binding(0) var<storage, read_write> data: Data;
var<workgroup> tile: array<f16, 64>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  tile[thread] = bitcast<vec2h>(data.words[id.x]).x;
  workgroupBarrier();
  data.words[id.x] = bitcast<u32>(vec2h(data.halves[id.x], 0));
  data.halves[id.x] = tile[thread ^ 1u];
}`;

/** Whether an `f16` can stand for any two bytes. WGSL lets a device change NaNs and flush denormals. */
export async function halvesKeepTheirBits(device: GPUDevice): Promise<boolean> {
  const pipeline = device.features.has("shader-f16") && (await buildProbe(device, code).catch(() => undefined));
  if (!pipeline) return false;
  const views = (data: ArrayBuffer) => [new Uint32Array(data, 0, PATTERNS), new Uint16Array(data, 4 * PATTERNS)];
  const before = new ArrayBuffer(6 * PATTERNS);
  for (const view of views(before)) for (let at = 0; at < PATTERNS; at++) view[at] = at;
  const [words, halves] = views(await runProbe(device, pipeline, before, PATTERNS / 64));
  return words.every((word, at) => word === at && halves[at] === (at ^ 1));
}
