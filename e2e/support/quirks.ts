/** Makes a real device imitate the quirks of implementations that do not run here, by rewriting or refusing its shaders. */
import { withoutComments } from "../../src/runtime/wgsl-comments.ts";

/** Takes a shader's text, and gives the one that the real device gets. */
export type Quirk = (wgsl: string) => string;

/** The device's own compiler refuses the result, and quotes the reason. */
const refused = (wgsl: string, reason: string): string => `${wgsl}\nconst_assert false; // ${reason}\n`;

const refusing =
  (pattern: RegExp, reason: string): Quirk =>
  (wgsl) =>
    pattern.test(withoutComments(wgsl)) ? refused(wgsl, reason) : wgsl;

const MAX_VARIABLE_BYTES = 8192;

/** Of a type, or of an initialiser. One that does not show its type counts as the largest vector. */
function bytesOf(text: string): number {
  const array = /^array<(.+),\s*(\d+)u?>/.exec(text);
  if (array) return bytesOf(array[1]) * Number(array[2]);
  if (/^(?:[uif]32|bool|true|false|-?\d)/.test(text)) return 4;
  return text.startsWith("vec2") ? 8 : 16;
}

const totalBytes = (text: string, declaration: RegExp): number =>
  [...text.matchAll(declaration)].reduce((total, [, type]) => total + bytesOf(type), 0);

function limitVariables(wgsl: string): string {
  const text = withoutComments(wgsl);
  if (totalBytes(text, /\bvar<private>\s+\w+\s*[:=]\s*([^;]+)/g) > MAX_VARIABLE_BYTES)
    return refused(wgsl, `the private variables exceed ${MAX_VARIABLE_BYTES} bytes`);
  const sizes = text.split(/\bfn\b/).map((body) => totalBytes(body, /\bvar\s+\w+\s*[:=]\s*([^;]+)/g));
  const largest = Math.max(...sizes);
  return largest > MAX_VARIABLE_BYTES ? refused(wgsl, `a function has ${largest} bytes of variables`) : wgsl;
}

function zeroNegativeArguments(wgsl: string): string {
  const names = ["sqrt", "inverseSqrt", "log", "log2"];
  const bounded = names.map((name) => `fn bounded_${name}(x: f32) -> f32 { return ${name}(select(x, 0.0, x < 0.0)); }`);
  return [wgsl.replace(new RegExp(`\\b(?:${names.join("|")})\\(`, "g"), "bounded_$&"), ...bounded].join("\n");
}

/** A compiler would see through more, but text shows only the masks that are applied to a bit cast at once. */
function assumeFiniteBits(wgsl: string): string {
  const maskedCast = /bitcast<u32>\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)(?= & 0x7f(?:ffffff|800000)u\) (?:>|==))/g;
  return `${wgsl.replace(maskedCast, "assumed_finite($&)")}
fn assumed_finite(bits: u32) -> u32 { return min(bits & 0x7fffffffu, 0x7f7fffffu) | (bits & 0x80000000u); }`;
}

/** By the implementation that is known or reported to have them. */
export const quirks = {
  safari: [
    zeroNegativeArguments,
    limitVariables,
    refusing(/\batomicCompareExchangeWeak\b/, "compare-and-swap is not compiled"),
  ],
  "fast-maths": [assumeFiniteBits],
  adreno: [refusing(/\b(?:let|var) \w+ = array\b|\blet \w+: array\b|-> array\b/, "an array is used as a value")],
} satisfies Record<string, Quirk[]>;

export type Imitated = keyof typeof quirks;

export function imitate(device: GPUDevice, list: readonly Quirk[]): GPUDevice {
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) =>
    create({ ...descriptor, code: list.reduce((code, quirk) => quirk(code), descriptor.code) });
  return device;
}

/** Every device that is requested from now on has the quirks. */
export function imitateOnAll(gpu: GPU, list: readonly Quirk[]): void {
  const requestAdapter = gpu.requestAdapter.bind(gpu);
  gpu.requestAdapter = async (options) => {
    const adapter = await requestAdapter(options);
    if (!adapter) return null;
    const requestDevice = adapter.requestDevice.bind(adapter);
    adapter.requestDevice = async (descriptor) => imitate(await requestDevice(descriptor), list);
    return adapter;
  };
}
