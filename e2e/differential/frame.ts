/** The text around generated statements: the registers that they count on, and how results leave the kernel. */
import { counterOperations, SLICE_BYTES, TABLE_BYTES } from "./memory.ts";
import { type Batch, type Features, print, threadsOf } from "./program.ts";
import { specialScalars } from "./special-floats.ts";
import { waitWords } from "./waits.ts";

interface Setting {
  readonly features: Features;
  readonly threads: number;
}

export const COUNTER_BYTES = 8 * counterOperations.length;
export const pointerParameters = [
  "input",
  "first",
  "second",
  "byte",
  "slot",
  "counters",
  "waits",
  "totals",
  "out",
] as const;

const lines = (text: string): string[] => text.trim().split(/\s*\n\s*/);
const when = (condition: boolean, text: string): string => (condition ? text : "");

const registers = `
  .reg .b32 %r<4>, %u<2>, %w, %x, %thread, %lane, %warp, %block, %seed, %shared, %sharedByte, %spare, %depth, %mask;
  .reg .b32 ${specialScalars.map((name) => `%${name}`).join(", ")};
  .reg .b64 %d<2>, %q<2>, %f, %local, %table, ${pointerParameters.map((name) => `%${name}`).join(", ")};
  .reg .pred %p<2>, %chosen;
  .local .align 16 .b8 depot[${SLICE_BYTES}];`;

/** What the kernel and every function work out for themselves, once `%r0`, `%r1` and `%u0` are set. */
const derived = ({ features }: Setting): string => `
  mov.u32 %x, %tid.x;
  mov.u32 %lane, %laneid;
  shr.u32 %warp, %thread, 5;
  mov.u32 %block, %ctaid.x;
  mov.u64 %table, table;
  mad.lo.u32 %u1, %u0, 0x85ebca6b, %seed;
  mad.lo.u32 %r2, %r0, 0xc2b2ae35, %r1;
  shr.u32 %r3, %r2, 19;
  mov.b64 %d0, {%r1, %r2};
  cvt.s64.s32 %d1, %r0;
  mov.b64 %f, 0x3ff8000000000000;
  setp.lt.s32 %p0, %r0, 0;
  setp.lt.u32 %p1, %r1, %r2;
  ${when(features.shared, `mov.u32 %spare, slices;\n mad.lo.u32 %shared, %thread, ${SLICE_BYTES}, %spare;`)}
  ${when(features.shared, "mov.u32 %spare, bytes;\n add.u32 %sharedByte, %spare, %thread;")}
  ${when(features.local, "mov.u64 %local, depot;\n st.local.v4.u32 [%local], {%r3, %r2, %r1, %r0};")}
  cvta.global.u64 %q1, %first;`;

const digest = ({ features }: Setting): string => `
  ${["%r1", "%r2", "%r3", "%u0", "%u1", "%w"].map((name) => `mad.lo.u32 %r0, %r0, 0x01000193, ${name};`).join("\n")}
  ${when(features.wide || features.atomics || features.doubles, "mad.lo.u64 %d0, %d1, 5, %d0;\n mov.b64 {%r1, %r2}, %d0;\n mad.lo.u32 %r0, %r0, 3, %r1;\n mad.lo.u32 %r0, %r0, 3, %r2;")}`;

/** Leaves a trace of a thread that is about to exit early. */
export const report = ["mad.lo.u32 %spare, %r0, 31, %r1;", "st.global.u32 [%out], %spare;"];

const passed = [
  ...["r0", "r1", "u0", "w", "thread", "seed", "depth", "mask", ...specialScalars].map((name) => ({
    name,
    type: "b32",
  })),
  ...["q0", ...pointerParameters].map((name) => ({ name, type: "b64" })),
];

const signature = (name: string, parameter: (name: string) => string): string =>
  `(.param .b32 ${parameter("result")}) ${name} (${passed.map((each) => `.param .${each.type} ${parameter(each.name)}`).join(", ")})`;

export const functionHead = (setting: Setting, name: string): string[] =>
  lines(`
    .func ${signature(name, (parameter) => `in_${parameter}`)}
    {
    ${registers}
    ${passed.map((each) => `ld.param.${each.type} %${each.name}, [in_${each.name}];`).join("\n")}
    ${derived(setting)}`);

export const functionTail = (setting: Setting): string[] =>
  lines(`${digest(setting)}\n st.param.b32 [in_result], %r0;\n ret;\n }`);

export function callOperands(target: string, result: string, depth: string, mask: string, prototype: string): string[] {
  const source = (name: string): string => ({ depth, mask })[name] ?? `%${name}`;
  return lines(`
    {
    ${passed.map(({ name, type }) => `.param .${type} to_${name}; st.param.${type} [to_${name}], ${source(name)};`).join("\n")}
    .param .b32 to_result;
    ${when(prototype !== "", `${prototype}: .callprototype ${signature("_", () => "_")};`)}
    call (to_result), ${target}, (${passed.map(({ name }) => `to_${name}`).join(", ")})${when(prototype !== "", `, ${prototype}`)};
    ld.param.b32 ${result}, [to_result];
    }`);
}

const clearWaits = (threads: number): string => `
  mov.u32 %spare, nearWaits;  mad.lo.u32 %depth, %thread, 4, %spare;  add.u32 %spare, %spare, ${4 * waitWords(threads)};
  CLEAR:
  st.shared.u32 [%depth], 0;  add.u32 %depth, %depth, ${4 * threads};
  setp.lt.u32 %chosen, %depth, %spare;
  @%chosen bra CLEAR;
  bar.sync 0;`;

function kernelHead(setting: Setting): string {
  const { features, threads } = setting;
  const strides = { first: SLICE_BYTES, second: SLICE_BYTES, byte: 1, slot: 8, out: 4 };
  const tallies = counterOperations.map((_, cell) => `st.shared.u64 [tallies+${8 * cell}], 0;`).join("\n");
  return `
    .visible .entry generated(${pointerParameters.map((name) => `.param .u64 in_${name}`).join(", ")}, .param .u32 in_seed, ${specialScalars.map((name) => `.param .f32 in_${name}`).join(", ")})
    {
    ${registers}
    ${pointerParameters.map((name) => `ld.param.u64 %${name}, [in_${name}];\n cvta.to.global.u64 %${name}, %${name};`).join("\n")}
    ld.param.u32 %seed, [in_seed];
    ${specialScalars.map((name) => `ld.param.f32 %${name}, [in_${name}];`).join("\n")}
    mov.u32 %r0, %tid.z;  mov.u32 %r1, %ntid.y;  mov.u32 %r2, %tid.y;  mad.lo.u32 %r0, %r0, %r1, %r2;
    mov.u32 %r1, %ntid.x;  mov.u32 %r2, %tid.x;  mad.lo.u32 %thread, %r0, %r1, %r2;
    mov.u32 %block, %ctaid.x;
    mad.lo.u32 %spare, %block, ${threads}, %thread;
    ${Object.entries(strides)
      .map(([name, bytes]) => `mad.wide.u32 %${name}, %spare, ${bytes}, %${name};`)
      .join("\n")}
    mad.wide.u32 %counters, %block, ${COUNTER_BYTES}, %counters;
    mad.lo.u32 %r0, %thread, 0x9e3779b9, %seed;
    shr.u32 %r1, %r0, 15;  xor.b32 %r1, %r1, %r0;  mul.lo.u32 %r1, %r1, 0x85ebca6b;
    xor.b32 %u0, %seed, 0x5bd1e995;
    shr.u32 %w, %thread, 5;  mad.lo.u32 %w, %w, 0x27d4eb2f, %seed;
    ${derived(setting)}
    cvta.global.u64 %q0, %second;
    ${when(features.storedPointers, "st.global.u64 [%slot], %q1;")}
    ${when(features.shared, "st.shared.v4.u32 [%shared], {%r0, %r1, %r2, %r3};")}
    ${when(features.shared && features.narrow, "st.shared.u8 [%sharedByte], %r1;")}
    ${when(features.shared && (features.locks || features.signals), clearWaits(threads))}
    ${when(features.shared && features.atomics, `setp.ne.u32 %chosen, %thread, 0;\n @%chosen bra READY;\n ${tallies}\n READY:\n bar.sync 0;`)}`;
}

function kernelTail(setting: Setting): string {
  const slice = (space: "shared" | "local"): string =>
    when(
      setting.features[space],
      `ld.${space}.v4.u32 {%r1, %r2, %r3, %w}, [%${space}];
      ${["%r1", "%r2", "%r3", "%w"].map((name) => `mad.lo.u32 %r0, %r0, 33, ${name};`).join("\n")}`,
    );
  return `FINISH:\n ${digest(setting)}\n ${slice("shared")}\n ${slice("local")}\n st.global.u32 [%out], %r0;\n ret;\n }`;
}

/** Each function declares the temporaries that its text names. */
function declareTemporaries(fn: string): string {
  const names = [...new Set(fn.match(/%t(?:\d+|pred)_\d+/g))];
  const declarations = ["16", "32", "64", "pred"].flatMap((kind) => {
    const ofKind = names.filter((name) => name.startsWith(`%t${kind}_`));
    return ofKind.length > 0 ? [`.reg .${kind === "pred" ? kind : `b${kind}`} ${ofKind.join(", ")};`] : [];
  });
  return fn.replace("\n{\n", ["\n{", ...declarations, ""].join("\n"));
}

export function printBatch(batch: Batch): string {
  const setting = { features: batch.features, threads: threadsOf(batch) };
  const definitions: string[] = [];
  const bodies = batch.programs.flatMap((program, index) =>
    program.parts.length === 0
      ? []
      : [
          `setp.ne.u32 %chosen, %block, ${index};`,
          `@%chosen bra AFTER${index};`,
          ...print([[program]], definitions),
          "bra FINISH;",
          `AFTER${index}:`,
        ],
  );
  const table = Array.from({ length: TABLE_BYTES / 4 }, (_, index) => Math.imul(index + 1, 0x9e3779b9) >>> 0);
  const module = lines(`
    .version 8.0
    .target sm_80
    .address_size 64
    .const .align 16 .u32 table[${table.length}] = {${table.join(", ")}};
    .shared .align 16 .b8 slices[${SLICE_BYTES * setting.threads}];
    .shared .align 8 .b8 tallies[${COUNTER_BYTES}];
    .shared .align 8 .u32 nearWaits[${waitWords(setting.threads)}];
    .shared .b8 bytes[${setting.threads}];
    ${[...definitions, kernelHead(setting), ...bodies, kernelTail(setting)].join("\n")}`);
  return `${module
    .join("\n")
    .split(/^(?=\.func|\.visible)/m)
    .map(declareTemporaries)
    .join("")}\n`;
}
