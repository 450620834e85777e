import { expect, it } from "vitest";
import { irKernel, runIr } from "../../../e2e/support/ir.ts";
import { lowerToPtx } from "../index.ts";

const TILE = "@tile = internal addrspace(3) global [64 x i32] undef, align 16";
const GENERIC_TILE = "addrspacecast (ptr addrspace(3) @tile to ptr)";

const accessesOf = (body) => lowerToPtx(irKernel(body, TILE)).match(/\b(?:ld|st)\.(?!param)\S+/g);

/** Loads the word at `offset` as `%vOFFSET`. */
const load = (offset, alignment, flag = "") => `%p${offset} = getelementptr i8, ptr %data, i64 ${offset}
  %v${offset} = load ${flag} i32, ptr %p${offset}, align ${alignment}`;

/** Uses the words without touching memory. */
const use = (...offsets) => offsets.map((offset) => `call void @llvm.nvvm.nanosleep(i32 %v${offset})`).join("\n");

it.each([
  [16, ["ld.global.v4.u32"]],
  [8, ["ld.global.v2.u32", "ld.global.v2.u32"]],
  [4, Array(4).fill("ld.global.u32")],
])("merges four words as far as an alignment of %i allows", (alignment, expected) => {
  const body = [load(4, 4), load(0, alignment), load(12, 4), load(8, 4), use(0, 4, 8, 12)];
  expect(accessesOf(body.join("\n"))).toEqual(expected);
});

it("loads all of a vector of which three words are used, but never stores more than it was told to", () => {
  expect(accessesOf([load(0, 16), load(4, 4), load(8, 8), use(0, 4, 8)].join("\n"))).toEqual(["ld.global.v4.u32"]);
  const stores = [0, 4, 8].map(
    (at) => `%p${at} = getelementptr i8, ptr %data, i64 ${at}\nstore i32 %t, ptr %p${at}, align ${at || 16}`,
  );
  expect(accessesOf(stores.join("\n"))).toEqual(["st.global.v2.u32", "st.global.u32"]);
});

it.each([
  ["a barrier", "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"],
  ["an atomic", "%old = atomicrmw add ptr %data, i32 1 monotonic, align 4"],
  ["inline assembly", 'call void asm sideeffect "membar.gl;", "~{memory}"()'],
  ["a store that may overlap", "%q = getelementptr i32, ptr %data, i32 %t\nstore i32 1, ptr %q, align 4"],
])("moves no load past %s", (_, between) => {
  expect(accessesOf([load(0, 8), between, load(4, 4), use(0, 4)].join("\n"))).not.toContain("ld.global.v2.u32");
});

it("moves a load past a store to another space, and leaves volatile loads apart", () => {
  const between = `store i32 1, ptr ${GENERIC_TILE}, align 4`;
  expect(accessesOf([load(0, 8), between, load(4, 4), use(0, 4)].join("\n"))).toContain("ld.global.v2.u32");
  expect(accessesOf([load(0, 8, "volatile"), load(4, 4, "volatile")].join("\n"))).toEqual(
    Array(2).fill("ld.volatile.global.u32"),
  );
});

it("moves no store past a load of it", async () => {
  const body = `store i32 5, ptr %data, align 8
    %q = getelementptr i32, ptr %data, i32 %t
    %v = load i32, ptr %q, align 4
    %p = getelementptr i32, ptr %data, i32 1
    store i32 %v, ptr %p, align 4`;
  expect([...(await runIr(irKernel(body), new Int32Array(2)))]).toEqual([5, 5]);
});

const neighbours = (start) =>
  [1, 2].map(
    (step) => `%i${step} = add i32 %first, ${step + 1}
      %w${step} = zext i32 %i${step} to i64
      %p${step} = getelementptr i32, ptr ${start}, i64 %w${step}
      store i32 ${step}, ptr %p${step}, align 4`,
  );

it("takes alignment from a shared variable and its index", () => {
  expect(accessesOf(["%first = shl i32 %t, 1", ...neighbours(GENERIC_TILE)].join("\n"))).toEqual(["st.shared.v2.u32"]);
  expect(accessesOf(["%first = mul i32 %t, 3", ...neighbours(GENERIC_TILE)].join("\n"))).toHaveLength(2);
});

it.each([GENERIC_TILE, "%data"])("keeps an unsigned index that wraps right in %s", async (start) => {
  const copy = `%both = load i64, ptr ${start}, align 8\nstore i64 %both, ptr %data, align 8`;
  const body = ["%first = or i32 %t, -2", ...neighbours(start), copy].join("\n");
  expect([...(await runIr(irKernel(body, TILE), new Int32Array(2)))]).toEqual([1, 2]);
});
