import { formsOf, isScalarType, type Mnemonic } from "./forms.ts";
import { isOpcode } from "./table.ts";

/** Why a statement cannot run, and what to change. */
export interface Refusal {
  readonly code: string;
  readonly message: string;
  readonly notes: readonly string[];
}

const OLDER_TARGET = "compile with -arch=sm_80 (Triton: a target of compute capability 80)";

export const USE_64_BITS = "compile with -m64, or for clang's nvptx64 target";

const features: readonly (readonly [pattern: RegExp, feature: string, remedy: string])[] = [
  [/^(?:wgmma|setmaxnreg)/, "Hopper's warpgroups", `${OLDER_TARGET}, and use mma or wmma`],
  [/^tcgen05/, "Blackwell's tensor memory", `${OLDER_TARGET}, and use mma or wmma`],
  [
    /\.bulk|tensormap|_tx\b|proxy\.async/,
    "Hopper's bulk copies (TMA)",
    `${OLDER_TARGET}, and use cp.async or plain loads`,
  ],
  [
    /cluster|^mapa|^getctarank|^(?:st|red)\.async/,
    "thread block clusters",
    "remove __cluster_dims__ and this_cluster(), and compile with -arch=sm_80",
  ],
  [/^multimem/, "memory shared between GPUs", "use plain loads, stores and atomics"],
  [/^griddepcontrol/, "programmatic dependent launch", OLDER_TARGET],
  [/^mma\.sp/, "sparse tensor cores", "use a dense mma"],
  [
    /^(?:cudaLaunch|cudaGetParameterBuffer|__cudaCDP|cudaGraphLaunch)/,
    "device-side launches",
    "launch the child kernel from the host instead of with <<<...>>> in device code",
  ],
  [
    /^cudaGraphSetConditional/,
    "conditional graph nodes",
    "store the condition in an array, read it on the host, and replay the graph's body while it holds",
  ],
  [
    /^cudaGraphKernelNode|^cudaGetCurrentGraphExec/,
    "graphs that kernels change",
    "change the node from the host, with setArgument or setShape",
  ],
];

/** The refusal of an instruction, special register, directive or function that belongs to a feature we lack. */
export function refuseFeature(name: string): Refusal | undefined {
  const match = features.find(([pattern]) => pattern.test(name));
  if (!match) return undefined;
  return { code: "unsupported-feature", message: `${name} needs ${match[1]}, which WebGPU lacks`, notes: [match[2]] };
}

/** Explains why no form of the table spells `mnemonic`. */
export function refuseMnemonic(mnemonic: string): Refusal {
  const feature = refuseFeature(mnemonic);
  if (feature) return feature;
  if (/^cvta\..*u32$/.test(mnemonic)) {
    return { code: "address-size", message: `${mnemonic} makes a 32-bit generic address`, notes: [USE_64_BITS] };
  }
  const [opcode, ...suffixes] = mnemonic.split(".");
  const notes = /^(?:tex|tld4|txq|su(?:ld|st|red|q))$/.test(opcode)
    ? ["an image has one level and one sample: fetch 32-bit channels from a texture, or raw bytes from a surface"]
    : [`if a compiler wrote this for a newer GPU, ${OLDER_TARGET}`];
  if (!isOpcode(opcode)) return { code: "unknown-instruction", message: `unknown instruction ${opcode}`, notes };
  const slots = formsOf(opcode).flatMap((form) => form.slots);
  const stranger = suffixes.find((suffix) => !slots.some((slot) => slot.choices.includes(suffix.replace("::cta", ""))));
  const cause =
    stranger === undefined
      ? "its suffixes are incomplete or do not go together"
      : `${opcode} has no ${isScalarType(stranger) ? "type" : "modifier"} .${stranger}`;
  return { code: "unsupported-form", message: `${mnemonic} is not supported: ${cause}`, notes };
}

/** Explains why `count` operands fit no form of a known mnemonic. */
export function refuseOperands(text: string, mnemonic: Mnemonic, count: number, complaint: string): Refusal {
  const isFetch = mnemonic.opcode === "tex" || mnemonic.opcode === "tld4";
  if (isFetch && mnemonic.signatures.every((rules) => count > rules.length)) {
    return {
      code: "unsupported-feature",
      message: `${text} is not supported with an offset or a depth to compare`,
      notes: [
        "add the offset to the coordinates (divided by the size, if they are normalised); compare after the fetch",
      ],
    };
  }
  const notes = [`compare the operands with the forms of ${mnemonic.opcode} in NVIDIA's PTX manual`];
  return { code: "unsupported-operands", message: `${text}: ${complaint}`, notes };
}
