/** Random float expressions over NaN, infinities and both zeros, on WebGPU and on the emulator. */
import { type ContextOptions, createContext } from "warploom";
import { HOT_LAUNCHES } from "../../src/webgpu/specialization.ts";
import { Random } from "../differential/random.ts";

const numbers = [0, -0, 1, -1, 4, -4, Infinity, -Infinity, Number.NaN];
const EXPRESSIONS = 60;

const literal = (number: number) =>
  `0f${new Uint32Array(Float32Array.of(number).buffer)[0].toString(16).padStart(8, "0")}`;

/** Expressions over special values, which reach them in every way that a shader compiler can see through. */
function writeKernel(random: Random) {
  const lines: string[] = [];
  let count = 0;
  const define = (opcode: string, ...operands: string[]) => {
    lines.push(`${opcode} %f${count}, ${operands.join(", ")};`);
    return `%f${count++}`;
  };
  const constant = () => literal(random.pick(numbers));
  const leaves = [
    () => define("mov.f32", constant()),
    () => define("ld.global.f32", "[%x]"),
    () => define("ld.global.f32", "[%y]"),
    () => define("ld.global.f32", "[%x_again]"),
    () => define("ld.param.f32", `[a${random.pick([0, 1, 2])}]`),
    () => define("selp.f32", constant(), constant(), "%odd"),
    () => define("selp.f32", constant(), define("ld.global.f32", "[%y]"), "%odd"),
    () => define("cvt.rn.f32.s32", random.pick(["%none", "%parity", "%round"])),
    () => define("mov.f32", random.pick(["%first", "%second"])),
  ];
  const expression = (depth: number): string => {
    if (depth === 0) return random.pick(leaves)();
    const operand = () => expression(random.pick([0, depth - 1]));
    const x = operand();
    const opcode = random.pick(operations);
    if (/^(neg|abs|sqrt|rcp|rsqrt)/.test(opcode)) return define(opcode, x);
    if (opcode === "power") return define("ex2.approx.f32", define("lg2.approx.f32", x));
    const y = random.pick([() => x, operand, operand])();
    return opcode.startsWith("fma") ? define(opcode, x, y, operand()) : define(opcode, x, y);
  };
  const texts = Array.from({ length: EXPRESSIONS }, (_, index) => {
    const start = lines.length;
    lines.push(`st.global.f32 [%out+${4 * index}], ${expression(3)};`);
    return lines.slice(start).join("\n");
  });
  const ptx = `.version 8.0
.target sm_80
.address_size 64
.entry k(.param .u64 numbers, .param .u64 out, .param .u32 none, .param .f32 a0, .param .f32 a1, .param .f32 a2) {
  .reg .f32 %f<${count}>, %first, %second; .reg .pred %odd, %again;
  .reg .b32 %t, %r, %none, %parity, %round; .reg .b64 %x, %y, %x_again, %out;
  ld.param.u64 %x, [numbers]; ld.param.u64 %out, [out]; ld.param.u32 %none, [none];
  mov.u32 %t, %tid.x; mad.wide.u32 %y, %ctaid.x, 4, %x; mad.wide.u32 %x, %t, 4, %x; mad.wide.s32 %x_again, %none, 4, %x;
  mad.lo.u32 %r, %ctaid.x, ${numbers.length}, %t; mad.wide.u32 %out, %r, ${8 * EXPRESSIONS}, %out;
  and.b32 %r, %r, 1; setp.ne.u32 %odd, %r, 0; selp.u32 %parity, 1, 0, %odd;
  mov.u32 %round, 0; mov.f32 %first, ${constant()}; mov.f32 %second, %first;
again:
${lines.join("\n")}
  ld.global.f32 %first, [%x]; ld.global.f32 %second, [%y];
  add.u64 %out, %out, ${4 * EXPRESSIONS}; add.u32 %round, %round, 1; setp.lt.u32 %again, %round, 2;
  @%again bra again;
  ret;
}`;
  return { ptx, texts, scalars: [0, 1, 2].map(() => random.pick(numbers)) };
}

const operations = [
  ...["add", "sub", "sub", "mul", "mul", "fma.rn", "div.rn", "div.approx", "div.full", "min", "max", "neg", "abs"],
  ...["sqrt.rn", "sqrt.approx", "rcp.rn", "rcp.approx", "rsqrt.approx"],
]
  .map((name) => `${name}.f32`)
  .concat("power");

/** The results of the first launch, and of one after the kernel has been specialised. */
async function run(options: ContextOptions, ptx: string, scalars: number[]) {
  using context = await createContext(options);
  const { k } = (await context.loadModule(ptx)).kernels;
  const out = context.allocate(Float32Array, 2 * EXPRESSIONS * numbers.length ** 2);
  const args = [context.upload(Float32Array.from(numbers)), out, 0, ...scalars];
  const launch = () => context.queue.launch(k, { grid: numbers.length, block: numbers.length }, args);
  await launch();
  const first = await out.read();
  for (let count = 0; count <= HOT_LAUNCHES; count++) await launch();
  await context.whenOptimized();
  await launch();
  return [first, await out.read()];
}

/** Finite results may be rounded otherwise, but never where that could make one vanish. */
const kindOf = (x: number) => show(Number.isFinite(x) ? Math.sign(x) : x);
const show = (x: number) => (Object.is(x, -0) ? "-0" : `${x}`);

/** Each expression of one kernel that WebGPU gets wrong, before or after the kernel is specialised. */
export async function findWrongExpressions(seed: number): Promise<string[]> {
  const { ptx, texts, scalars } = writeKernel(new Random(seed));
  const [want] = await run({ device: "emulator" }, ptx, scalars);
  const wrong = new Map<number, string>();
  for (const got of await run({ device: "webgpu" }, ptx, scalars)) {
    for (const [at, value] of got.entries()) {
      if (kindOf(value) === kindOf(want[at])) continue;
      const [index, thread] = [at % EXPRESSIONS, Math.floor(at / EXPRESSIONS / 2)];
      const inputs = [numbers[thread % numbers.length], numbers[Math.floor(thread / numbers.length)], ...scalars];
      wrong.set(index, `${show(value)} for ${show(want[at])} at ${inputs.map(show).join(", ")}:\n${texts[index]}`);
    }
  }
  return [...wrong.values()];
}
