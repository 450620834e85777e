import { expect, test } from "vitest";
import { isa, type Opcode } from "../../src/ptx/isa/table.ts";
import { manualUrl } from "./manual.ts";
import { recordedOpcodes, survey } from "./survey.ts";

const nativeFloat = new Set("add sub mul mad fma div rcp sqrt atom red".split(" "));
const approximate = new Set("rsqrt sin cos lg2 ex2 tanh mma wmma tex".split(" "));
const hints = new Set("prefetch prefetchu applypriority discard createpolicy nanosleep pmevent brkpt".split(" "));

function resultOf(opcode: Opcode) {
  if (hints.has(opcode)) return "no effect";
  return nativeFloat.has(opcode) ? "exact, but for `f32`" : approximate.has(opcode) ? "approximate" : "exact";
}

test("every spelling in the instruction table translates or is refused, as docs/coverage.md says", async () => {
  const recorded = recordedOpcodes();
  const rows = (Object.keys(isa) as Opcode[]).sort().map((opcode) => {
    const { spellings, refusals, generalForms } = survey(opcode);
    const refused = [...refusals].map(([reason, count]) => `${reason} (${count})`).join("; ");
    const name = `[\`${opcode}\`](${manualUrl(opcode)})`;
    return `| ${[name, spellings, resultOf(opcode), recorded.has(opcode) ? "yes" : "no", generalForms.join(", "), refused].join(" | ")} |`;
  });
  const page = `# Instruction coverage

Generated from \`src/ptx/isa/table.ts\` by \`npx vitest run e2e/coverage --update\`, which translates every spelling.

The emulator runs everything in the table, and \`call\`. An instruction or suffix that is not there fails only the kernels
that reach it. That includes Hopper's \`wgmma\`, bulk copies and clusters, sparse \`mma\` and device-side launches.

- **Spellings** counts the combinations of types and modifiers, less cache hints.
- **Result** is on WebGPU, against NVIDIA hardware. [Where results may differ](differences.md) explains the exceptions.
- **Recorded** tells whether the instruction occurs in a corpus case whose result comes from NVIDIA hardware.
- **General forms** are the [slow forms](architecture.md#general-forms) that some of its spellings always need.

| instruction | spellings | result | recorded | general forms | refused on WebGPU (spellings) |
| --- | --: | --- | --- | --- | --- |
${rows.join("\n")}
`;
  await expect(page).toMatchFileSnapshot("../../docs/coverage.md");
}, 180_000);
