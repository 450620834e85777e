import type { Value, Variable } from "../ir/ir.ts";
import type { Statement } from "../ir/tree.ts";

/**
 * The branches and loops that WGSL's own analysis may take for non-uniform, and so allows no barrier in. It errs on
 * the safe side of WGSL's rules by giving each variable one answer for the whole function.
 */
export function findNonUniform(body: readonly Statement[]): ReadonlySet<Statement> {
  const tainted = new Set<Value | Variable>();
  const nonUniform = new Set<Statement>();

  const isSource = (value: Value): boolean => {
    if (value.op === "read") return tainted.has(value.data);
    if (value.op !== "readElement") return value.op === "threadIndex" || value.op === "effect";
    const { region, writable } = value.data.array;
    return region.kind !== "param" && (region.kind !== "allocation" || writable);
  };
  const varies = (value: Value): boolean =>
    value.block ? tainted.has(value) : isSource(value) || value.args.some(varies);

  const visit = (list: readonly Statement[], divergent: boolean, loop: Statement | undefined): void => {
    for (const statement of list) {
      if (statement.kind === "value") {
        const { value } = statement;
        if (divergent || isSource(value) || value.args.some(varies))
          tainted.add(value.op === "write" ? value.data : value);
      } else if (statement.kind === "copy") {
        for (const [phi, source] of statement.moves) if (divergent || varies(source)) tainted.add(phi);
      } else if (statement.kind === "break") {
        if (divergent && loop) nonUniform.add(loop);
      } else {
        if (divergent || (statement.kind !== "loop" && varies(statement.condition))) nonUniform.add(statement);
        for (const arm of statement.arms)
          visit(arm, nonUniform.has(statement), statement.kind === "loop" ? statement : loop);
      }
    }
  };
  for (let known = -1; known < tainted.size + nonUniform.size; ) {
    known = tainted.size + nonUniform.size;
    visit(body, false, undefined);
  }
  return nonUniform;
}
