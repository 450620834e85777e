/** The shader of a `parallelFor`. */
import { UsageError } from "../../index.ts";
import type { DataParameter, Signature } from "../arguments.ts";
import type { Loop } from "../loops.ts";
import type { Reduction } from "../reductions.ts";
import { type Scratch, Status, type Work } from "../work.ts";
import { foldedGrid, MAIN_PARAMETERS, type Shader, ShaderBuilder, ShaderCache } from "./shader.ts";
import { parseBody, print } from "./syntax.ts";
import { elementTypeOf } from "./types.ts";

interface Extra {
  readonly fields: Record<string, number>;
  readonly workgroups: number;
}

const COORDINATES = ["i", "j", "k"];
const INVOCATIONS = 256;
/** Iterations of a reduction whose loads are in flight together. A grid's index checks would make the code too large. */
const UNROLL = 8;

const shaders = new ShaderCache<Shader<Extra>>();

function declareVisit(builder: ShaderBuilder<Extra>, { axes, devices }: Loop): void {
  const field = (name: string): string => builder.word(({ extra }) => extra.fields[name]);
  const lines = ["var stf_row = stf_position;"];
  for (const axis of ["K", "J"].slice(3 - axes)) {
    const extent = `u32(${field(`extent${axis}`)})`;
    lines.push(
      `let ${axis.toLowerCase()} = ${field(`origin${axis}`)} + i32(stf_row % ${extent});`,
      `stf_row /= ${extent};`,
    );
  }
  if (devices > 1) {
    lines.push(
      `stf_row = stf_deal(stf_row + u32(${field("skipped")}), u32(${field("tile")}), u32(${field("stride")}));`,
    );
  }
  builder.declare(`fn stf_visit(stf_position: u32) {
  ${lines.join("\n  ")}
  let i = ${field("originI")} + i32(stf_row);
  stf_body(${COORDINATES.slice(0, axes).join(", ")});
}`);
}

/** Declares an accumulator with its functions. `offset` is its place among the `words` that each workgroup leaves. */
function declareAccumulator(
  builder: ShaderBuilder<Extra>,
  signature: Signature,
  parameter: DataParameter,
  offset: number,
  words: number,
): void {
  const { name, data, access } = parameter;
  if (data.length < 1 || data.length > 4) {
    throw new UsageError(`a WGSL body reduces into a scalar or a vector, but ${name} has ${data.length} elements`);
  }
  const { identity, combine } = access.reduction as Reduction;
  const element = elementTypeOf(data.type);
  const type = data.length > 1 ? `vec${data.length}<${element}>` : element;
  const bits = [...new Uint32Array(identity.buffer)];
  const built = (part: (at: number) => string): string => `${type}(${bits.map((_, at) => part(at)).join(", ")})`;
  const stored = (store: (part: string, at: number) => string): string =>
    bits.map((_, at) => store(data.length > 1 ? `stf_value[${at}]` : "stf_value", at)).join(" ");
  const partial = (at: number): string => `stf_partials[stf_slot * ${words}u + ${offset + at}u]`;
  const index = signature.data.indexOf(parameter);
  const result = `stf_result_${name}`;
  const present = built((at) => `${result}[${at}]`);
  builder.bind(
    result,
    `array<${element}>`,
    true,
    (inputs) => inputs.pass.view(inputs.signature.data[index].data).array,
  );
  builder.declare(`var<private> ${name}: ${type};
var<workgroup> stf_tree_${name}: array<${type}, ${INVOCATIONS}>;
fn stf_combine_${name}(a: ${type}, b: ${type}) -> ${type} { return ${combine.replaceAll("stf_T", `${type}`)}; }
fn stf_begin_${name}() { ${name} = ${built((at) => `bitcast<${element}>(stf_at_run_time(${bits[at]}u))`)}; }
fn stf_collect_${name}(stf_slot: u32) {
  ${name} = stf_combine_${name}(${name}, ${built((at) => `bitcast<${element}>(${partial(at)})`)});
}
fn stf_leave_${name}(stf_slot: u32) {
  let stf_value = ${name};
  ${stored((part, at) => `${partial(at)} = bitcast<u32>(${part});`)}
}
fn stf_finish_${name}() {
  let stf_value = ${access.mode === "accumulate" ? `stf_combine_${name}(${present}, ${name})` : name};
  ${stored((part, at) => `${result}[${at}] = ${part};`)}
}`);
}

const wordsOf = (reductions: readonly DataParameter[]): number =>
  reductions.reduce((words, { data }) => words + data.length, 0);

/**
 * Threads stride through the loop, and each workgroup leaves what its threads have accumulated. Then the same shader
 * runs as one workgroup over those results.
 */
function reducingMain(builder: ShaderBuilder<Extra>, signature: Signature, count: string, unroll: number): string {
  const { reductions } = signature;
  reductions.forEach((parameter, index) => {
    declareAccumulator(builder, signature, parameter, wordsOf(reductions.slice(0, index)), wordsOf(reductions));
  });
  builder.bindScratch("partials", "array<u32>");
  const each = (statement: (name: string) => string): string => reductions.map(({ name }) => statement(name)).join(" ");
  const collected = builder.word(
    ({ pass, extra }) => (pass.finishing ? pass.member.count * extra.workgroups : 0),
    "u32",
  );
  const firstSlot = builder.word(({ pass, extra }) => pass.member.index * extra.workgroups, "u32");
  const visits = Array.from({ length: unroll }, (_, at) => `stf_visit(stf_position + ${at}u * stf_stride);`);
  const fold = (
    width: number,
    ways: number,
  ): string => `${each((name) => `stf_tree_${name}[stf_invocation] = ${name};`)}
  workgroupBarrier();
  if (stf_invocation < ${width}u) {
    for (var stf_way = 1u; stf_way < ${ways}u; stf_way++) {
      ${each((name) => `${name} = stf_combine_${name}(${name}, stf_tree_${name}[stf_invocation + stf_way * ${width}u]);`)}
    }
  }`;
  return `${each((name) => `stf_begin_${name}();`)}
  let stf_stride = stf_grid.x * ${INVOCATIONS}u;
  var stf_position = stf_id.x * ${INVOCATIONS}u + stf_invocation;
  for (; stf_position + ${unroll - 1}u * stf_stride < ${count}; stf_position += ${unroll}u * stf_stride) {
    ${visits.join("\n    ")}
  }
  for (; stf_position < ${count}; stf_position += stf_stride) { stf_visit(stf_position); }
  for (var stf_slot = stf_invocation; stf_slot < ${collected}; stf_slot += ${INVOCATIONS}u) {
    ${each((name) => `stf_collect_${name}(stf_slot);`)}
  }
  ${fold(16, INVOCATIONS / 16)}
  workgroupBarrier();
  ${fold(1, 16)}
  if (stf_invocation != 0u) { return; }
  if (${collected} > 0u) { ${each((name) => `stf_finish_${name}();`)} }
  else { ${each((name) => `stf_leave_${name}(${firstSlot} + stf_id.x);`)} }`;
}

function generate(body: string, signature: Signature, loop: Loop): Shader<Extra> {
  const coordinates = COORDINATES.slice(0, loop.axes);
  const builder = new ShaderBuilder<Extra>(signature, coordinates, loop.devices > 1);
  const { declarations, statements } = parseBody(body);
  const count = builder.word(({ pass, extra }) => (pass.finishing ? 0 : extra.fields.count), "u32");
  declareVisit(builder, loop);
  const main =
    signature.reductions.length > 0
      ? reducingMain(builder, signature, count, loop.devices > 1 ? 1 : UNROLL)
      : `let stf_position = (stf_id.y * stf_grid.x + stf_id.x) * ${INVOCATIONS}u + stf_invocation;
  if (stf_position < ${count}) { stf_visit(stf_position); }`;
  builder.declare(`@compute @workgroup_size(${INVOCATIONS}) fn stf_main(${MAIN_PARAMETERS}) {\n  ${main}\n}`);
  const parameters = coordinates.map((name) => `${name}: i32`).join(", ");
  return builder.build(declarations, parameters, print(builder.redirectArrays(statements)));
}

export function wgslLoop(label: string, body: string, signature: Signature, loop: Loop): Work {
  const shader = shaders.get(label, body, signature, `${loop.axes} ${loop.devices > 1}`, () =>
    generate(body, signature, loop),
  );
  const words = wordsOf(signature.reductions);
  const workgroups = loop.stridingWorkgroups(INVOCATIONS);
  const scratch: Record<string, Scratch> = {};
  if (words > 0) scratch.partials = { bytes: 4 * words * workgroups * loop.devices, sharing: "gathered" };
  if (loop.devices > 1) scratch.status = { bytes: Status.bytes };
  return {
    source: { language: "wgsl", text: shader.text, entry: "stf_main", file: label },
    scratch,
    shape: (member) => ({
      grid: words > 0 ? workgroups : foldedGrid(Math.ceil(loop.fieldsFor(member).count / INVOCATIONS)),
      block: INVOCATIONS,
    }),
    values: (pass) => shader.values({ signature, pass, extra: { fields: loop.fieldsFor(pass.member), workgroups } }),
  };
}
