import { expect, it } from "vitest";
import { irKernel, runIr } from "../../../e2e/support/ir.ts";

/** Each thread's `%r`. */
async function results(body, before = "", threads = 4) {
  const store = "%out = getelementptr i32, ptr %data, i32 %t\nstore i32 %r, ptr %out, align 4";
  return [...(await runIr(irKernel(`${body}\n${store}`, before), new Int32Array(threads), threads))];
}

it("lets phis swap, and keeps their old values on the way out of a loop", async () => {
  const body = `br label %loop
  loop:
    %a = phi i32 [ 1, %entry ], [ %b, %loop ]
    %b = phi i32 [ 20, %entry ], [ %a, %loop ]
    %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    %next = add i32 %i, 1
    %more = icmp ult i32 %i, %t
    br i1 %more, label %loop, label %done
  done:
    %r = add i32 %a, %i`;
  expect(await results(body)).toEqual([1, 21, 3, 23]);
});

it.each([[[0, 3]], [[-2, -1, 0, 2, 3]], [[-100, -2, 1, 3, 90, 2000]]])("switches among %j", async (cases) => {
  const body = `%v = sub i32 %t, 3
    switch i32 %v, label %done [ ${cases.map((value, index) => `i32 ${value}, label %c${index}`).join("\n")} ]
    ${cases.map((_, index) => `c${index}:\nbr label %done`).join("\n")}
  done:
    %r = phi i32 [ -1, %entry ], ${cases.map((_, index) => `[ ${index}, %c${index} ]`)}`;
  expect(await results(body, "", 8)).toEqual([-3, -2, -1, 0, 1, 2, 3, 4].map((value) => cases.indexOf(value)));
});

it("passes a struct as a copy, and returns one", async () => {
  const before = `%pair = type { i8, i64 }
  define { i16, i32 } @f(ptr byval(%pair) align 8 %p, i8 signext %n) {
    %old = load i8, ptr %p, align 8
    store i8 0, ptr %p, align 8
    %wide = sext i8 %n to i32
    %narrow = zext i8 %old to i16
    %one = insertvalue { i16, i32 } poison, i16 %narrow, 0
    %two = insertvalue { i16, i32 } %one, i32 %wide, 1
    ret { i16, i32 } %two
  }`;
  const body = `%p = alloca %pair, align 8
    store %pair { i8 7, i64 0 }, ptr %p, align 8
    %s = call { i16, i32 } @f(ptr byval(%pair) align 8 %p, i8 signext -100)
    %first = extractvalue { i16, i32 } %s, 0
    %second = extractvalue { i16, i32 } %s, 1
    %kept = load i8, ptr %p, align 8
    %x = zext i16 %first to i32
    %y = zext i8 %kept to i32
    %xy = mul i32 %x, %y
    %r = add i32 %xy, %second`;
  expect(await results(body, before, 1)).toEqual([-51]);
});

it("calls through a table, and follows pointers in initialisers", async () => {
  const before = `@table = constant [2 x { ptr, ptr }] [{ ptr, ptr } { ptr @first, ptr @"a.b" }, { ptr, ptr } { ptr @negated, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @later to ptr), i64 4) }]
  @"a.b" = global i32 11, align 4
  @later = addrspace(4) global [2 x i32] [i32 1, i32 22], align 4
  define i32 @first(ptr %p) {
    %v = load i32, ptr %p, align 4
    ret i32 %v
  }
  define i32 @negated(ptr %p) {
    %v = call i32 @first(ptr %p)
    %n = sub i32 0, %v
    ret i32 %n
  }`;
  const body = `%at = getelementptr { ptr, ptr }, ptr @table, i32 %t
    %row = load { ptr, ptr }, ptr %at, align 8
    %f = extractvalue { ptr, ptr } %row, 0
    %p = extractvalue { ptr, ptr } %row, 1
    %r = call i32 %f(ptr %p)`;
  expect(await results(body, before, 2)).toEqual([11, -22]);
});

it("makes a pointer generic where it may be in two spaces", async () => {
  const body = `%own = alloca i32, align 4
    store i32 5, ptr %own, align 4
    %odd = trunc i32 %t to i1
    %p = select i1 %odd, ptr %own, ptr addrspacecast (ptr addrspace(4) @c to ptr)
    %r = load i32, ptr %p, align 4`;
  expect(await results(body, "@c = addrspace(4) global i32 9, align 4")).toEqual([9, 5, 9, 5]);
});

it("gives inline assembly tied operands and immediates", async () => {
  const body =
    '%r = call i32 asm "{ .reg .b32 x; mul.lo.s32 x, $1, $2; add.s32 $0, $0, x; }", "=r,r,n,0"(i32 %t, i32 -3, i32 100)';
  expect(await results(body)).toEqual([100, 97, 94, 91]);
});

it("updates a byte atomically, and leaves its neighbours alone", async () => {
  const body = `%p = getelementptr i8, ptr %data, i32 1
    %old = atomicrmw add ptr %p, i8 10 monotonic, align 1`;
  expect([...(await runIr(irKernel(body), Uint8Array.of(1, 2, 3, 4), 32))]).toEqual([1, 322 % 256, 3, 4]);
});

it.each([
  [3, 0, "200"],
  [0, 3, "200"],
  [4, 0, "7"],
  [1, 2, "%length"],
  [2, 1, "%length"],
])("moves overlapping bytes to %i from %i, %s of them", async (to, from, length) => {
  const body = `%length = add i32 %t, 37
    %to = getelementptr i8, ptr %data, i32 ${to}
    %from = getelementptr i8, ptr %data, i32 ${from}
    call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 ${length}, i1 false)`;
  const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  expect(await runIr(irKernel(body), bytes)).toEqual(bytes.slice().copyWithin(to, from, from + (Number(length) || 37)));
});

it("fills a length that is known only at run time, to the byte", async () => {
  const body = `%length = add i32 %t, 37
    call void @llvm.memset.p0.i32(ptr align 16 %data, i8 -86, i32 %length, i1 false)`;
  expect(await runIr(irKernel(body), new Uint8Array(48))).toEqual(new Uint8Array(48).fill(170, 0, 37));
});
