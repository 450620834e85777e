import type { Compilation } from "../../compilation.ts";
import { type Emitter, trusts } from "../../idioms/emitter.ts";
import { narrowHalves, widenHalf } from "../../idioms/halves.ts";
import { partOf } from "../../idioms/integers.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Callee } from "../../ir/callee.ts";
import { definePass } from "../../ir/contract.ts";
import { F16, Rounding } from "../../ir/formats.ts";
import { factorTiles, type MatrixProduct, range } from "../../ir/fragments.ts";
import { matrixProduct } from "../../ir/generated.ts";
import type { Graph } from "../../ir/graph.ts";
import { intrinsics } from "../../ir/intrinsics.ts";
import { FULL_MASK, type Value, type ValueOf } from "../../ir/ir.ts";
import { expand } from "../../ir/rewrite.ts";

const exchange = (b: Builder, callee: Callee, published: Value[], ...own: Value[]): Value =>
  b.collective({ callee, published: published.length }, FULL_MASK, ...published, ...own);

/** Each lane's elements of A B + C. */
function multiplyAdd(emitter: Emitter, product: MatrixProduct, x: Value[], y: Value[], addends: Value[]): Value {
  const { b } = emitter;
  const { shape, quads } = product;
  if (quads) {
    const choices = [quads.aInRows, quads.bInColumns, product.d === "f32"].map((each) => b.bool(each));
    const terms = exchange(b, intrinsics.mma_quads, [...x, ...y], ...choices);
    return b.join(
      addends.map((addend, at) => b.asBits(b.binary("fadd", b.asFloat(b.extract(terms, at)), b.asFloat(addend)))),
    );
  }
  // A `wmma` fragment of halves repeats itself to fill eight registers.
  const distinct = [
    ...x.slice(0, factorTiles(shape, "a", product.a).length),
    ...y.slice(0, factorTiles(shape, "b", product.b).length),
  ];
  const callee = matrixProduct(product, trusts(emitter, "halfConversions"));
  if (!product.saturates || product.d !== "s32") return exchange(b, callee, distinct, ...addends);
  const terms = exchange(b, callee, distinct, ...addends.map(() => b.u32(0)));
  return b.join(addends.map((addend, at) => b.call("matrix_saturated_sum", b.extract(terms, at), addend)));
}

/** The accumulator's elements as 32-bit numbers, in the order of the result's. */
function addendsOf(b: Builder, { c, d, quads }: MatrixProduct, registers: Value[]): Value[] {
  if (c !== "f16") return registers;
  const moved = quads && d === "f32" && exchange(b, intrinsics.mma_quad_addends, registers);
  const words = moved ? range(4).map((at) => b.extract(moved, at)) : registers;
  return words.flatMap((word) => range(2).map((at) => widenHalf(b, F16, partOf(b, word, at, 16))));
}

function expandProduct(emitter: Emitter, { args, data }: ValueOf<"matrixProduct">): Value {
  const { b } = emitter;
  const rest = [...args];
  const [x, y] = data.factorWords.map((count) => rest.splice(0, count));
  if (data.d === "f64") {
    const addends = [b.pack(rest[0], rest[1]), b.pack(rest[2], rest[3])];
    return exchange(b, intrinsics.mma_doubles, [...x, ...y], ...addends, b.u32(data.rounding));
  }
  const addends = addendsOf(b, data, rest);
  const result = multiplyAdd(emitter, data, x, y, addends);
  if (data.d !== "f16") return result;
  const sums = addends.map((_, at) => b.extract(result, at));
  return b.join(
    range(sums.length / 2).map((at) => narrowHalves(b, F16, sums.slice(2 * at, 2 * at + 2), Rounding.nearest)),
  );
}

/** Makes each matrix product one exchange of the factors within the warp. */
export const expandMatrices = definePass(
  { name: "expand-matrices", needs: ["ssa"], leaves: ["expandedMatrices"] },
  (graph: Graph, { target, options }: Compilation): void =>
    expand<"matrixProduct">(graph, { matrixProduct: (b, value) => expandProduct({ b, target, options }, value) }),
);
