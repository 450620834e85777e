/** Random kernels in which doubles flow through arithmetic, choices, branches, loops and barriers. */
import { doubleBits } from "../../src/compiler/passes/doubles/constants.ts";
import { Random } from "./formats.ts";
import { MODULE_HEADER } from "./forms.ts";

/** Each thread starts from this many doubles, and leaves as many. */
export const REGISTERS = 8;

/** The registers are stored after this many statements, so that few are dead. */
export const PART = 25;

const constants = [0, -0, 1, -1, 2, 0.5, -0.25, 3, 0.1, Math.PI, 1.5 * 2 ** 52, 2 ** -1060, 1e300];

export function doubleProgram(seed: number, statements: number, repeats = false): string {
  let random = new Random(seed);
  // Repeated parts differ in their constants.
  const forConstants = new Random(seed + 1);
  const register = (): string => `%d${random.between(0, REGISTERS - 1)}`;
  const constant = (): string => `0d${doubleBits(forConstants.pick(constants)).toString(16).padStart(16, "0")}`;
  const operand = (): string => (random.between(0, 4) === 0 ? constant() : register());
  const compare = (): string =>
    `setp.${random.pick(["lt", "le", "gt", "ge", "eq", "ne", "ltu", "geu", "neu"])}.f64 %p, ${register()}, ${operand()};`;
  // Without fresh values everything would soon be a NaN.
  const load = (): string => `ld.global.f64 ${register()}, [%in+${8 * random.between(0, REGISTERS - 1)}];`;
  const simple = [
    load,
    load,
    () => `${random.pick(["add", "sub", "mul", "div"])}.rn.f64 ${register()}, ${operand()}, ${operand()};`,
    () => `${random.pick(["add", "sub", "mul"])}.rn.f64 ${register()}, ${register()}, ${operand()};`,
    () => `fma.${random.pick(["rn", "rn", "rn", "rz"])}.f64 ${register()}, ${register()}, ${operand()}, ${operand()};`,
    () => `${random.pick(["neg", "abs", "sqrt.rn", "rcp.rn", "cvt.rzi.f64"])}.f64 ${register()}, ${register()};`,
    () => `${compare()} selp.f64 ${register()}, ${operand()}, ${operand()}, %p;`,
    () => `cvt.rn.f32.f64 %f, ${register()}; cvt.f64.f32 ${register()}, %f;`,
    () => `cvt.rni.s32.f64 %r, ${register()}; cvt.rn.f64.s32 ${register()}, %r;`,
  ];
  let labels = 0;
  const sequence = (count: number, depth: number): string => {
    const lines: string[] = [];
    for (let left = count; left > 0; left--) {
      const [label, kind] = [`L${labels++}`, random.between(0, 24)];
      const inner = (): string => {
        const length = random.between(1, Math.min(left, 12));
        left -= length;
        return sequence(length, depth + 1);
      };
      const turns = `%turn${depth}`;
      if (depth === 3 || kind > 3) lines.push(random.pick(simple)());
      else if (kind === 0 && depth === 0) lines.push("bar.sync 0;");
      else if (kind > 1) lines.push(`${compare()} @%p bra ${label};`, inner(), `${label}:`);
      else {
        lines.push(`and.b32 ${turns}, %thread, 3;`, `${label}:`, inner());
        lines.push(`sub.s32 ${turns}, ${turns}, 1; setp.gt.s32 %p, ${turns}, 0; @%p bra ${label};`);
      }
    }
    return lines.join("\n");
  };
  const each = (line: (at: number) => string): string =>
    Array.from({ length: REGISTERS }, (_, at) => line(at)).join("\n");
  const parts = Array.from({ length: Math.ceil(statements / PART) }, (_, part) => {
    if (repeats) random = new Random(seed);
    const stores = each((at) => `st.global.f64 [%out+${8 * (at + REGISTERS * part)}], %d${at};`);
    return `${sequence(PART, 0)}\n${stores}`;
  });
  return `${MODULE_HEADER}.visible .entry program(.param .u64 inputs, .param .u64 outputs) {
.reg .pred %p; .reg .f32 %f; .reg .b32 %r, %thread, %turn<3>; .reg .b64 %in, %out; .reg .f64 %d<${REGISTERS}>;
mov.u32 %r, %ctaid.x; mov.u32 %thread, %tid.x; mad.lo.u32 %thread, %r, 64, %thread;
ld.param.u64 %in, [inputs]; mad.wide.u32 %in, %thread, ${8 * REGISTERS}, %in;
ld.param.u64 %out, [outputs]; mad.wide.u32 %out, %thread, ${8 * REGISTERS * parts.length}, %out;
${each((at) => `ld.global.f64 %d${at}, [%in+${8 * at}];`)}
${parts.join("\n")}
ret;
}`;
}
