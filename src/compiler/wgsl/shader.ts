/** Puts a whole shader together around the body of `main`. */
import { alignUp } from "../../ptx/types.ts";
import { findFloatArguments } from "../analysis/float-arguments.ts";
import type { Kernel } from "../kernel.ts";
import type { Shader, ShaderWord } from "../plan.ts";
import type { Statement } from "../structure/tree.ts";
import { Environment } from "./environment.ts";
import { StatementWriter, threadSuffix } from "./statements.ts";

export interface WrittenShader {
  readonly shader: Shader;
  readonly workgroupBytes: number;
}

export function writeShader(kernel: Kernel, body: readonly Statement[]): WrittenShader {
  const environment = new Environment(kernel);
  const { linker } = environment;
  const writer = new StatementWriter(kernel, environment, body);
  const preamble = writePreamble(kernel, environment, writer.counters);
  const lines = writer.lines.filter(({ onlyFor }) => onlyFor === undefined || linker.has(onlyFor));

  const copied = kernel.param.used ? alignUp(Math.max(kernel.layout.bytes, 16), 16) : 0;
  const words = [
    ...Array.from(
      { length: copied / 4 },
      (_, index): ShaderWord =>
        4 * index < kernel.layout.bytes ? { kind: "argument", offset: 4 * index } : { kind: "zero" },
    ),
    ...environment.words.values(),
  ];
  const wordSpace =
    copied === 0 && words.length > 0 && 4 * words.length <= kernel.target.immediateBytes ? "immediate" : "uniform";
  const fields = [
    ...(copied ? [`parameters: array<vec4u, ${copied / 16}>`] : []),
    ...[...environment.words.keys()].map((name) => `${name}: u32`),
  ];
  const argumentsText = [
    `struct Arguments {\n${fields.map((field) => `  ${field},\n`).join("")}}`,
    `${wordSpace === "uniform" ? "@group(1) @binding(0) " : ""}var<${wordSpace}> args: Arguments;`,
  ];

  const usesSubgroups =
    kernel.schedule === "subgroups" || linker.declarations.some((text) => /\bsubgroup[A-Z]/.test(text));
  const isVariable = (text: string): boolean => /^(?:@|var|const)/.test(text);
  const head = [
    `// ${kernel.entry.name.replace(/[^\w$]/g, "_")}, for blocks of ${kernel.variant.block.join(" x ")} threads`,
    ...(usesSubgroups ? ["enable subgroups;", "diagnostic(off, subgroup_uniformity);"] : []),
    "",
    ...(words.length > 0 ? argumentsText : []),
    ...linker.declarations.filter(isVariable),
    "",
    ...preamble,
  ].join("\n");
  const functions = linker.declarations.filter((text) => !isVariable(text));
  const wgsl = `${[[head, ...lines.map(({ text }) => text), "}"].join("\n"), ...functions].join("\n\n")}\n`;

  const headLines = head.split("\n").length;
  const shader: Shader = {
    wgsl,
    ptxLines: wgsl.split("\n").map((_, index) => lines[index - headLines]?.ptxLine ?? 0),
    block: kernel.variant.block,
    bindings: environment.bindings,
    words,
    wordSpace,
    floatArguments: findFloatArguments(kernel.graph),
    escapingAllocations: [...kernel.escapingAllocations],
    premises: kernel.premises,
    writtenAllocations: kernel.allocations
      .filter(({ written }) => written || kernel.table.written)
      .map(({ allocation }) => allocation),
    scratchBytesPerBlock: linker.has("scratch") ? 4 * kernel.scratchWords : 0,
    resumable: kernel.resumable,
    faultSites: kernel.faultSites,
    formatMessage: kernel.options.extras?.formatMessage,
    generalForms: kernel.generalForms,
  };
  return { shader, workgroupBytes: environment.workgroupBytes };
}

/** The head of `main`, which finds out which block and threads this invocation is. */
function writePreamble(kernel: Kernel, environment: Environment, counters: ReadonlySet<string>): string[] {
  const { linker, blockAxes } = environment;
  const { invocations, threadsPerInvocation } = kernel;
  const word = (shaderWord: ShaderWord): string => environment.word(shaderWord);
  const usesSubgroups = environment.hasWarpIds;
  const inputs = [
    "@builtin(workgroup_id) workgroup: vec3u",
    ...(usesSubgroups
      ? ["@builtin(subgroup_id) warp: u32", "@builtin(subgroup_invocation_id) lane: u32"]
      : ["@builtin(local_invocation_index) thread: u32"]),
    ...(linker.has("scratch_slot") ? ["@builtin(num_workgroups) workgroups: vec3u"] : []),
  ];
  const body = usesSubgroups ? ["let thread = warp * 32u + lane;"] : [];
  for (let slot = 1; slot < threadsPerInvocation; slot++)
    body.push(`let thread${threadSuffix(slot)} = thread + ${slot * invocations}u;`);

  const setsBlock = linker.has("current_block")
    ? `current_block = vec3u(${[0, 1, 2].map((axis) => environment.blockIndex(axis)).join(", ")});`
    : "";
  for (const axis of [...blockAxes].sort()) {
    const position =
      axis === 0
        ? `workgroup.x + workgroup.y * ${word({ kind: "foldStride" })}`
        : axis === 1
          ? `workgroup.y * ${word({ kind: "rowStride" })}`
          : "workgroup.z";
    body.push(`let ${environment.blockIndex(axis)} = ${word({ kind: "firstBlock", axis })} + ${position};`);
  }
  if (setsBlock) body.push(setsBlock);
  if (linker.has("current_thread")) body.push("current_thread = thread;");
  if (linker.has("scratch_slot")) {
    const slot = `${word({ kind: "firstSlot" })} + workgroup.x + workgroups.x * (workgroup.y + workgroups.y * workgroup.z)`;
    body.push(`scratch_slot = (${slot}) * ${kernel.scratchWords}u;`);
  }
  for (const counter of counters) body.push(`var ${counter} = 0u;`);
  return [
    `@compute @workgroup_size(${invocations})`,
    `fn main(${inputs.join(", ")}) {`,
    ...body.map((line) => `  ${line}`),
  ];
}
