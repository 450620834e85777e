/** What the writers of generated functions have in common. */
import type { ModuleScope } from "./module-scope.ts";

export interface Written {
  readonly parameters: readonly string[];
  /** Its indentation and blank lines do not matter. */
  readonly body: string;
}

export function declareTable(
  { compilation }: ModuleScope,
  name: string,
  type: string,
  elements: readonly string[],
): string {
  const { workarounds } = compilation.target;
  if (!workarounds.includes("avoidArrayValues"))
    return `${workarounds.includes("limitVariables") ? "const" : "var"} ${name} = array(${elements.join(", ")});`;
  const stores = elements.map((element, at) => `${name}[${at}] = ${element};`);
  return [`var ${name}: array<${type}, ${elements.length}>;`, ...stores].join("\n");
}
