/** The tensor-core intrinsics, as templates like those of nvvm-table.ts. Their arguments are fragments, end to end. */
import { matchMnemonic } from "../../ptx/isa/forms.ts";

const vector = (first: number, count: number): string =>
  `{${Array.from({ length: count }, (_, index) => `<${first + index}>`).join(", ")}}`;

/** A name gives the factors' type, or for halves the accumulators'. PTX wants all four: d, a, b, c. */
function productTypes(named: readonly string[], isWmma: boolean): readonly string[] {
  const [first = "", second = first] = named;
  if (named.length === 4) return named;
  if (first === "f16" || first === "f32") return isWmma ? named : [first, "f16", "f16", second];
  const accumulator = first === "f64" ? first : first.includes("f") ? "f32" : "s32";
  return [accumulator, first, second, accumulator];
}

function product(words: readonly string[]): string | undefined {
  const pick = (pattern: RegExp): string[] => words.filter((word) => pattern.test(word));
  const isWmma = words[0] === "wmma";
  const [shape, layouts, logic] = [pick(/^m\d/), pick(/^(?:row|col)$/), pick(/^(?:xor|and|popc)$/)];
  const [rounding, saturation] = [pick(/^r[nzmp]$/), pick(/^satfinite$/)];
  const types = productTypes(pick(/^(?:[bsuf]|bf|tf|e\dm)\d+$/), isWmma);
  const suffixes = isWmma
    ? ["mma", ...logic, "sync.aligned", ...layouts, ...shape, ...rounding, ...types, ...saturation]
    : ["sync.aligned", ...shape, ...layouts, ...saturation, ...types, ...logic];
  const mnemonic = [words[0], ...suffixes].join(".");
  const sources = matchMnemonic(mnemonic)?.signatures[0].slice(1);
  let next = 0;
  const fragments = sources?.map(({ count = 1 }) => {
    next += count;
    return vector(next - count, count);
  });
  return fragments && `${mnemonic} {<d>}, ${fragments.join(", ")}`;
}

const FRAGMENT_ACCESS = /^wmma\.(m\w+)\.(load|store)\.([a-d])\.(row|col)(\.stride)?\.(\w+)\.p\d$/;
const MATRIX_ACCESS = /^(ld|st)(matrix\.sync\.aligned\.m8n8\.x[124](?:\.trans)?)\.b16\.p\d$/;

export function matrixTemplate(name: string, argumentCount: number): string | undefined {
  const fragment = FRAGMENT_ACCESS.exec(name);
  if (fragment) {
    const [, shape, direction, matrix, layout, hasStride, type] = fragment;
    const stored = vector(1, Math.max(0, argumentCount - (hasStride ? 2 : 1)));
    const operands = direction === "load" ? "{<d>}, <@0>" : `<@0>, ${stored}`;
    const stride = hasStride ? `, <${argumentCount - 1}>` : "";
    return `wmma.${direction}.${matrix}.sync.aligned.${layout}.${shape}.space.${type} ${operands}${stride}`;
  }
  const [, direction, rest] = MATRIX_ACCESS.exec(name) ?? [];
  if (direction) {
    const operands = direction === "ld" ? "{<d>}, <@0>" : `<@0>, ${vector(1, Math.max(0, argumentCount - 1))}`;
    return `${direction}${rest}.space.b16 ${operands}`;
  }
  return /^(?:wmma\.m\w+\.mma|mma)\.(?!sp\.)(?!.*(?:kind|block))/.test(name) ? product(name.split(".")) : undefined;
}
