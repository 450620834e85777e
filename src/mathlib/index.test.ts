import { expect, test } from "vitest";
import { parsePtx } from "../ptx/parse.ts";
import { excerpt, supplyMathLibrary } from "./index.ts";
import library from "./library.ptx?raw";

const moduleWith = (...declarations: string[]) =>
  parsePtx([".version 7.0", ".target sm_80", ".address_size 64", ...declarations].join("\n"));
const unary = (name: string) => `.func (.param .b32 result) ${name}(.param .b32 x)`;

test("every function of the library is valid PTX that both devices run", () => {
  const names = [...new Set(library.match(/__nv_\w+/g))];
  const functions = [...parsePtx(excerpt(library, names)).functions.values()];
  expect(functions.filter(({ linkage }) => linkage === "visible").length).toBe(names.length);
  expect(functions.filter(({ body }) => !body || body.statements.some(({ kind }) => kind === "unsupported"))).toEqual(
    [],
  );
});

test("a module gets what it lacks and no more", async () => {
  const linked = await supplyMathLibrary(
    moduleWith(`.extern ${unary("__nv_expf")};`, `.extern ${unary("__nv_other")};`),
  );
  expect(linked.functions.get("__nv_expf")?.body).toBeDefined();
  expect(linked.functions.get("__nv_other")?.body).toBeUndefined();
  expect([...linked.functions.keys()].sort()).toEqual(["__math_exponential_f", "__nv_expf", "__nv_other"]);
  expect(linked.variables).toEqual([]);
});

test("a module's own definition stays", async () => {
  const module = moduleWith(`.visible ${unary("__nv_expf")} { ret; }`);
  expect(await supplyMathLibrary(module)).toBe(module);
});

test("a declaration with the wrong signature is an error", async () => {
  await expect(supplyMathLibrary(moduleWith(`.extern ${unary("__nv_exp")};`))).rejects.toThrow(
    "__nv_exp does not match",
  );
});
