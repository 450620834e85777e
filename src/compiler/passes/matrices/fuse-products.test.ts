import { expect, test } from "vitest";
import { range } from "../../ir/fragments.ts";
import { irAround, type Setting, shaderOf } from "../../test-kernels.ts";

const registers = `.reg .b32 %x<16>, %s<32>;
  ${Array.from({ length: 16 }, (_, at) => `add.u32 %x${at}, %t, ${at + 1};`).join(" ")}
  ${Array.from({ length: 32 }, (_, at) => `mov.b32 %s${at}, %n;`).join(" ")}`;
const sums = (tile: number) => `{${[0, 1, 2, 3].map((at) => `%s${4 * tile + at}`).join(", ")}}`;
const mma = (tile: number, right: number, left = "%x0, %x1") =>
  `mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 ${sums(tile)}, {${left}}, {%x${right}}, ${sums(tile)};`;
const keep = (...tiles: number[]) =>
  tiles.map((tile) => `st.shared.v4.b32 [tile+${16 * tile}], ${sums(tile)};`).join(" ");

/** For a software device, whose loops stay rolled, unless the setting says otherwise. */
function counts(body: string, setting?: Setting) {
  const { wgsl } = shaderOf(`${registers} ${body}`, { ...setting, target: { software: true, ...setting?.target } });
  const count = (text: string) => wgsl.split("\n}\n\nfn ")[0].split(text).length - 1;
  return {
    loops: count("for ("),
    shuffles: count("warp_shuffle(") + count("subgroup_butterfly("),
    fmas: count("fma("),
    barriers: count("Barrier("),
  };
}

const row = (tiles: number, layers: number) =>
  range(layers)
    .flatMap((layer) => range(tiles).map((tile) => `add.u32 %x2, %t, ${100 + tiles * layer + tile}; ${mma(tile, 2)}`))
    .join(" ") + keep(...range(tiles));

test("makes a product shuffles and sums, for each of the four lanes of a quad", () => {
  const body = `mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%t}, {%t}, {%t, %n};
    st.shared.v2.u32 [tile], {%r0, %r1};`;
  expect(irAround("fuse-products", body)).toMatchInlineSnapshot(`
    "
    BEFORE
    b0:
      %0: u64 = collective mma_m8n8k16_s8_s8(4294967295, thread, thread, thread, argument_16)
      store shared_memory:8(0, %0)
      jump b1
    b1: from b0
      exit
    AFTER
    b0:
      %0: u32 = and(thread, 31)
      %1: u32 = and(thread, 28)
      %2: u32 = and(thread, 3)
      %3: u32 = shl(%2, 3)
      %4: u32 = or(%3, 4)
      %5: u32 = collective warp_shuffle(4294967295, thread, %1)
      %6: u32 = collective warp_shuffle(4294967295, thread, %3)
      %7: u32 = call bits_dot_signed(%5, %6)
      %8: u32 = add(%7, thread)
      %9: u32 = collective warp_shuffle(4294967295, thread, %4)
      %10: u32 = call bits_dot_signed(%5, %9)
      %11: u32 = add(%10, argument_16)
      %12: u32 = or(%1, 1)
      %13: u32 = or(%3, 1)
      %14: u32 = or(%1, 1)
      %15: u32 = or(%3, 5)
      %16: u32 = collective warp_shuffle(4294967295, thread, %14)
      %17: u32 = collective warp_shuffle(4294967295, thread, %13)
      %18: u32 = call bits_dot_signed(%16, %17)
      %19: u32 = add(%18, %8)
      %20: u32 = collective warp_shuffle(4294967295, thread, %15)
      %21: u32 = call bits_dot_signed(%16, %20)
      %22: u32 = add(%21, %11)
      %23: u32 = or(%1, 2)
      %24: u32 = or(%3, 2)
      %25: u32 = or(%1, 2)
      %26: u32 = or(%3, 6)
      %27: u32 = collective warp_shuffle(4294967295, thread, %25)
      %28: u32 = collective warp_shuffle(4294967295, thread, %24)
      %29: u32 = call bits_dot_signed(%27, %28)
      %30: u32 = add(%29, %19)
      %31: u32 = collective warp_shuffle(4294967295, thread, %26)
      %32: u32 = call bits_dot_signed(%27, %31)
      %33: u32 = add(%32, %22)
      %34: u32 = or(%1, 3)
      %35: u32 = or(%3, 3)
      %36: u32 = or(%1, 3)
      %37: u32 = or(%3, 7)
      %38: u32 = collective warp_shuffle(4294967295, thread, %36)
      %39: u32 = collective warp_shuffle(4294967295, thread, %35)
      %40: u32 = call bits_dot_signed(%38, %39)
      %41: u32 = add(%40, %30)
      %42: u32 = collective warp_shuffle(4294967295, thread, %37)
      %43: u32 = call bits_dot_signed(%38, %42)
      %44: u32 = add(%43, %33)
      %45: u64 = pack(%41, %44)
      store shared_memory:8(0, %45)
      jump b1
    b1: from b0
      jump b2
    b2: from b1
      exit
    "
  `);
});

test("fetches a fragment once for the products that share it", () => {
  expect(counts(`${mma(0, 2)} ${mma(1, 3)} ${keep(0, 1)}`)).toMatchObject({ shuffles: 4 * 6, fmas: 4 * 16 });
});

test("carries a sum through a chain of products", () => {
  expect(counts(`${mma(0, 2)} ${mma(0, 3)} ${keep(0)}`).shuffles).toBe(4 * 6);
});

test.each([
  ["a partial sum is used", `${mma(0, 2)} mov.b32 %s4, %s0; ${mma(0, 3)} ${keep(0, 1)}`],
  ["a result is a factor", `${mma(0, 2)} ${mma(1, 3, "%x0, %s1")} ${keep(1)}`],
  ["a store lies between", `${mma(0, 2)} ${keep(0)} ${mma(1, 3)} ${keep(1)}`],
])("ends a run where %s", (_, body) => expect(counts(body).shuffles).toBe(4 * 8));

test("runs on past the loads of wmma fragments, until those from global memory hold too many registers", () => {
  const list = (name: string, first: number) => `{${range(8).map((at) => `%${name}${first + at}`)}}`;
  const step = (
    from: string,
  ) => `wmma.load.a.sync.aligned.row.m16n16k16.${from}.f16 ${list("x", 0)}, [${from === "shared" ? "tile" : "%a"}], %n;
    wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 ${list("s", 0)}, ${list("x", 0)}, ${list("x", 8)}, ${list("s", 0)};`;
  const order = (body: string) =>
    irAround("fuse-products", `${registers} ${body} ${keep(0, 1)}`)
      .split("AFTER")[1]
      .match(/warpFence|load|fma/g) ?? [];
  expect(order(step("shared").repeat(3)).filter((op) => op === "warpFence")).toHaveLength(1);
  expect(order(step("global").repeat(20)).indexOf("fma")).toBe(4 + 48);
});

test("stands the sums upright where a warp's tile is wide", () => {
  // Lying down, they would take two shuffles for each of the 24 registers of B.
  const [fetchesOfB, fetchesOfA, trades] = [24, 2 * 4, 2 * 16];
  expect(counts(row(8, 3))).toMatchObject({ loops: 2, shuffles: fetchesOfB + fetchesOfA + trades });
});

test("unrolls the steps for a GPU, unless the shader would take too long to compile", () => {
  const target = { software: false };
  expect(counts(row(8, 1), { target })).toMatchObject({ loops: 0, fmas: 256 });
  expect(counts(row(8, 9), { target }).fmas).toBe((9 * 256) / 4);
});

test("trades a whole run between two barriers where there are no subgroups", () => {
  expect(counts(row(4, 1), { target: { warpSubgroups: false } }).barriers).toBe(2);
});

test("gives a long run to the largest matrix unit that tiles it, if shared memory leaves room", () => {
  const matrixUnits = [
    [8, 8, 8],
    [16, 8, 8],
    [16, 8, 16],
  ].map(([m, n, k]) => ({ type: "f16", m, n, k }) as const);
  const loads = (body: string, maxWorkgroupBytes = 49152) =>
    shaderOf(`${registers} ${body}`, { target: { matrixUnits, maxWorkgroupBytes } }).wgsl.match(
      /(?<=Load<subgroup_matrix_)[^>]+/g,
    );
  expect(loads(row(8, 2))).toEqual(["left<f16, 8, 16", ...Array(16).fill("right<f16, 8, 8")]);
  expect(loads(row(8, 1))).toBeNull();
  expect(loads(row(8, 2), 2048)).toBeNull();
});
