import { expect, it } from "vitest";
import { createContext, KernelFault } from "../../index.ts";
import { spellingsOf } from "../../ptx/isa/spellings.ts";
import { isa } from "../../ptx/isa/table.ts";
import { bitsOf } from "../../ptx/types.ts";
import { HEADER } from "../test-kernels.ts";

/** These need labels, or end or hold the thread. Other tests run them. */
const controlFlow = /^(bra|brx|ret|exit|trap)$/;
/** Of the opcodes with hundreds of spellings, every so many. A prime, so as not to fall into step with a suffix. */
const strideOf = (count) => (count > 3000 ? 29 : count > 400 ? 7 : 1);

function operandOf(mnemonic, rule, position) {
  const { type, count, shape } = rule;
  const bank = `%${type === "pred" ? "p" : `b${Math.max(bitsOf(type), /^mov/.test(mnemonic) ? 8 : 16)}_`}`;
  const registers = Array.from({ length: count ?? 1 }, (_, index) => `${bank}${(rule.isResult ? 8 : 0) + index}`);
  if (shape === "image") return count ? `[%image, {${registers}}]` : "[%image]";
  if (shape === "address") {
    const isSource = mnemonic.startsWith("cp") && position === 1;
    return !isSource && /shared|local|const|param/.test(mnemonic) ? "[%b64_0]" : "[%memory]";
  }
  if (rule.isConstant) return mnemonic.startsWith("lop3") ? "150" : "16";
  return count === undefined ? registers[0] : `{${registers}}`;
}

const kernelOf = (name, instruction) => `
.entry ${name}(.param .u64 memory, .param .u64 image, .param .align 32 .b8 padding[32]) {
  .reg .pred %p<16>; .reg .b8 %b8_<16>; .reg .b16 %b16_<16>; .reg .b32 %b32_<16>; .reg .b64 %b64_<16>, %memory, %image;
  .reg .b128 %b128_<16>; .local .align 32 .b8 frame[64];
  ld.param.u64 %memory, [memory]; ld.param.u64 %image, [image];
  ${instruction};
}`;

it.each(Object.keys(isa).filter((opcode) => !controlFlow.test(opcode)))("runs the forms of %s", async (opcode) => {
  const spellings = spellingsOf(opcode);
  const instructions = spellings
    .filter((_, index) => index % strideOf(spellings.length) === 0)
    .flatMap(({ mnemonic, signatures }) =>
      signatures.map((rules) => {
        const operands = rules.filter(({ isOptional }) => !isOptional).map((rule, at) => operandOf(mnemonic, rule, at));
        return `${mnemonic} ${operands.join(", ")}`;
      }),
    )
    .filter((instruction) => !/^st.*\.param/.test(instruction));
  using context = await createContext({ device: "emulator" });
  const kernels = instructions.map((instruction, index) => kernelOf(`k${index}`, instruction));
  const module = await context.loadModule(`${HEADER}.const .align 32 .b8 table[64];${kernels.join("")}`);
  const args = [
    context.allocate(Uint8Array, 8192),
    context.createImage({ width: 8, height: 2, channels: 4 }),
    new Uint8Array(32),
  ];
  const failures = [];
  for (const [index, instruction] of instructions.entries()) {
    try {
      await context.queue.launch(module.kernels[`k${index}`], { grid: 1, block: 32, shared: 8192 }, args);
    } catch (error) {
      failures.push(`${instruction}: ${error instanceof KernelFault ? error.fault.message : error.stack}`);
    }
  }
  expect(instructions.length).toBeGreaterThan(0);
  expect(failures.slice(0, 5)).toEqual([]);
});
