/** The shader of a `launch`. */
import type { Signature } from "../arguments.ts";
import type { Mapping } from "../mapping.ts";
import { roundUp } from "../shape.ts";
import { type Scratch, Status, Waiting, type Work } from "../work.ts";
import { HierarchyExpander } from "./hierarchy.ts";
import { foldedGrid, MAIN_PARAMETERS, type Shader, ShaderBuilder, ShaderCache } from "./shader.ts";
import { Splitter } from "./split.ts";
import { BodyError, parseBody, print, statementsOf, tokenize } from "./syntax.ts";
import { strideOf } from "./types.ts";

interface Generated {
  readonly shader: Shader<undefined>;
  readonly scratch: Record<string, Scratch>;
  readonly dispatches: number | undefined;
}

const FINISHED = "0xffffffffu";
/** Further dispatches of a finished body cost little, and asking the device whether it has finished costs much. */
const LEAST_FIRST_DISPATCHES = 8;

const shaders = new ShaderCache<Generated>();

/** Declares a level's storage, and returns the statement that points `stf_levelN` at it. */
function placeStorage(
  builder: ShaderBuilder<undefined>,
  scratch: Record<string, Scratch>,
  { levels, workgroups }: Mapping,
  [level, element]: [number, string],
  isSplit: boolean,
): string {
  const { reach, memory } = levels[level];
  const name = `storage${level}`;
  const type = `array<${element}, ${Math.floor(memory / (strideOf(element) as number))}>`;
  if (reach === "workgroup" && !isSplit) {
    builder.declare(`var<workgroup> stf_${name}: ${type};`);
    return `let stf_level${level} = &stf_${name};`;
  }
  // Workgroup memory would not outlast the dispatch.
  const instances = reach === "workgroup" ? workgroups : 1;
  builder.bindScratch(name, `array<${type}>`);
  scratch[name] = { bytes: roundUp(memory, 16) * instances, sharing: reach === "system" ? "merged" : undefined };
  return `let stf_level${level} = &stf_${name}[stf_workgroup % ${instances}u];`;
}

/** Returns at once if the workgroup has finished or waits for other devices; otherwise finds where it stopped. */
const resumption = ({ workgroups, invocations }: Mapping, round: string): string =>
  `let stf_round = ${round};
  let stf_thread = stf_workgroup % ${workgroups}u * ${invocations}u + stf_invocation;
  var stf_frame = stf_frames[stf_thread];
  let stf_asleep = stf_frame.wakes > stf_round;
  if (stf_asleep && stf_invocation == 0u) { atomicOr(&stf_status[0], ${Waiting.forSystem}u); }
  var stf_resume = stf_uniform(select(stf_frame.site, ${FINISHED}, stf_asleep), stf_invocation);
  if (stf_resume == ${FINISHED}) { return; }
  stf_frames[stf_thread].site = ${FINISHED};`.replaceAll("\n", "");

function generate(source: string, signature: Signature, mapping: Mapping): Generated {
  const { devices, workgroups, invocations } = mapping;
  const builder = new ShaderBuilder<undefined>(signature, ["th"], devices > 1);
  const { declarations, statements } = parseBody(source);
  const dataNames = signature.data.map(({ name }) => name);
  const hierarchy = new HierarchyExpander(mapping, dataNames);
  const firstLine = print(declarations).split("\n").length;
  let body = print(builder.redirectArrays(tokenize(print(hierarchy.expand(statements)), firstLine)));
  const isSplit = hierarchy.wideSyncs.size > 0;
  const scratch: Record<string, Scratch> = isSplit || devices > 1 ? { status: { bytes: Status.bytes } } : {};
  const prologue = [...hierarchy.storage].map((storage) => placeStorage(builder, scratch, mapping, storage, isSplit));
  let dispatches: number | undefined;

  if (isSplit) {
    const lost = statementsOf(declarations).find(([{ text }]) => text === "var");
    if (lost) {
      throw new BodyError(lost[0], "this variable would not outlast a wide sync; use th.storage or a local variable");
    }
    const splitter = new Splitter();
    body = splitter.block(tokenize(body, firstLine));
    const round = builder.word(({ pass }) => pass.round, "u32");
    prologue.push(resumption(mapping, round));
    builder.declare(`struct stf_Frame { ${splitter.members.join(", ")} }`);
    builder.bindScratch("frames", "array<stf_Frame>");
    scratch.frames = { bytes: splitter.frameBytes * workgroups * invocations };
    dispatches = hierarchy.wideSyncs.has("device") ? Math.max(LEAST_FIRST_DISPATCHES, splitter.sites + 1) : 1;
  }
  builder.declare(`@compute @workgroup_size(${invocations}) fn stf_main(${MAIN_PARAMETERS}) {
  let stf_own = stf_id.y * stf_grid.x + stf_id.x;
  if (stf_own < ${workgroups}u) {
    stf_body(${builder.word(({ pass }) => pass.member.index, "u32")} * ${workgroups}u + stf_own, stf_invocation);
  }
}`);
  const parameters = "stf_workgroup: u32, stf_invocation: u32";
  return { shader: builder.build(declarations, parameters, `${prologue.join(" ")} ${body}`), scratch, dispatches };
}

export function wgslLaunch(label: string, body: string, signature: Signature, mapping: Mapping): Work {
  const { shader, scratch, dispatches } = shaders.get(label, body, signature, JSON.stringify(mapping), () =>
    generate(body, signature, mapping),
  );
  return {
    source: { language: "wgsl", text: shader.text, entry: "stf_main", file: label },
    scratch,
    dispatches,
    shape: () => ({ grid: foldedGrid(mapping.workgroups), block: mapping.invocations }),
    values: (pass) => shader.values({ signature, pass, extra: undefined }),
  };
}
