import { expect, test } from "vitest";
import { kindOf, newProject, splitWords, unusedName } from "./project.ts";

test.each([
  ["int main (void) {}", "program"],
  ['const char* url = "http://x"; auto main() -> int {}', "program"],
  ['// int main() {}\n/* main() */ __global__ void domain() { printf("main()"); }', "kernels"],
])("%j is %s", (content, kind) => {
  expect(kindOf(newProject("", [{ name: "a.cu", content }]))).toBe(kind);
});

test("arguments are split as a shell would", () => {
  expect(splitWords(` a  "b c" -DX='"d e"' ""`)).toEqual(["a", "b c", '-DX="d e"', ""]);
});

test("a name that is taken is numbered before its ending", () => {
  expect(unusedName("in.txt", ["in.txt", "in_2.txt"])).toBe("in_3.txt");
  expect(unusedName("x", ["x"])).toBe("x_2");
});
