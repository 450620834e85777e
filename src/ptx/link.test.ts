import { expect, test } from "vitest";
import { functionAddress } from "./layout.ts";
import { linkModules, mergeModules } from "./link.ts";
import { parsePtx } from "./parse.ts";
import { callTargets, reachFrom } from "./reach.ts";

const parse = (text, file = "a.ptx") => parsePtx(`.version 8.3 .target sm_80 .address_size 64\n${text}`, file);
const names = (things) => [...things].map(({ name }) => name);

const main = parse(`.extern .func f(); .extern .func free(); .extern .global .u32 table[];
  .func helper() { exit; }
  .entry k() { .reg .b64 a; mov.u64 a, table; call helper; call f; call free; }`);
const library = parse(
  `.func helper() { trap; } .global .u32 hidden; .visible .global .u64 table[1] = {hidden};
  .visible .func f() { call helper; } .visible .func unused() {} .visible .entry other() {}`,
  "b.ptx",
);

test("linking takes what is reached, and keeps private names apart", () => {
  const linked = linkModules(main, [library]);
  const reach = reachFrom(linked, linked.functions.get("k"));
  expect(
    [...reach.functions].map(({ body }) => body?.statements[0].kind === "instruction" && body.statements[0].opcode),
  ).toEqual(["mov", "exit", false, false, "trap"]);
  expect(new Set(linked.functions.values())).toEqual(reach.functions);
  expect(names(linked.variables)).toEqual(["table", "hidden"]);
  expect(new Set(linked.variables)).toEqual(reach.variables);
  expect(linked.functions.get("f").origin.file).toBe("b.ptx");
  expect(linked.functions.get("free").body).toBeUndefined();
  expect(main.functions.get("f").body).toBeUndefined();
});

test("a module that needs nothing from a library comes back as it is", () => {
  expect(linkModules(library, [main])).toBe(library);
});

test("merging keeps every kernel, and prefers a strong definition to a weak one", () => {
  const { functions } = mergeModules([parse(".weak .func f() {}"), main, library]);
  expect(names(functions.values())).toEqual(expect.arrayContaining(["k", "other", "unused"]));
  expect(functions.get("f").body.statements).toHaveLength(1);
});

test("clashing and mismatched names are reported with both places", () => {
  expect(() => mergeModules([parse(".visible .func f() {}"), library])).toThrow(
    "b.ptx:3:18: f is also defined at a.ptx:2",
  );
  expect(() => linkModules(parse(".extern .func f(.reg .b32 x);"), [library])).toThrow(
    "a.ptx:2:15: f does not match the one at b.ptx:3",
  );
});

test("an indirect call reaches the functions that fit, whichever kernel took their address", () => {
  const module = parse(`.func fits(.reg .b32 x) { frob; } .func wide(.reg .b64 x) {} .func untaken(.reg .b32 x) {}
    .entry setup() { .reg .b64 a; mov.u64 a, wide; mov.u64 a, fits; }
    .entry k() { .reg .b64 a; .reg .b32 x; shape: .callprototype _ (.reg .b32 _); call a, (x), shape; }
    .entry plain() { ret; }`);
  const [kernel, plain, fits] = ["k", "plain", "fits"].map((name) => module.functions.get(name));
  expect(callTargets(module, kernel.body.statements[0])).toEqual([fits]);
  expect(names(reachFrom(module, kernel).addressTaken)).toEqual(["fits"]);
  expect(reachFrom(module, kernel).unsupported).toMatchObject([{ message: "unknown instruction frob" }]);
  expect(reachFrom(module, plain).unsupported).toEqual([]);
  expect(functionAddress(module, fits)).toBe(16n);
});

test("an array of no length that no module defines fails the kernels that reach it, and no other", () => {
  const module = parse(`.extern .global .u32 table[]; .extern .const .u32 c[]; .extern .const .u32 sized;
    .extern .shared .b8 dynamic[]; .global .u64 pointer = c;
    .entry direct() { .reg .b32 a; ld.global.u32 a, [table]; }
    .entry indirect() { .reg .b64 a; mov.u64 a, pointer; }
    .entry innocent() { .reg .b64 a; mov.u64 a, dynamic; mov.u64 a, sized; }`);
  const problems = (within, name) =>
    reachFrom(within, within.functions.get(name)).unsupported.map(({ span, message }) => `${span.line}: ${message}`);
  expect(problems(module, "direct")).toEqual(["4: the .global variable table is declared .extern but not defined"]);
  expect(problems(module, "indirect")).toEqual(["5: the .const variable c is declared .extern but not defined"]);
  expect(problems(module, "innocent")).toEqual([]);
  expect(problems(mergeModules([module, library]), "direct")).toEqual([]);
});
