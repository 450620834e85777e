/** The names of a module's functions and variables in PTX. */
import { brief } from "../../ptx/diagnostics.ts";
import { sumOf } from "../analysis/offsets.ts";
import { numberedSpace, type Space } from "../analysis/spaces.ts";
import { alignmentIn, type Global, type IrFunction, type IrModule, type IrVariable, type Signature } from "../ir.ts";
import { invalid } from "../refusal.ts";
import { MAX_NESTING } from "../types.ts";

/** C's maths functions, which the standard library reaches through clang's builtins. */
const C_MATHS = new RegExp(
  `^(?:${[
    "a?(?:sin|cos|tan)h?|atan2|exp(?:2|10|m1)?|log(?:2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma",
    "f(?:abs|dim|ma|max|min|mod)|rem(?:ainder|quo)|ceil|floor|trunc|(?:ll)?(?:round|rint)|nearbyint",
    "copysign|nextafter|frexp|ldexp|modf|scalbn",
  ].join("|")})f?$`,
);

/** A dot is spelled as LLVM's own back end spells it, since string literals are recognised by their names. */
function identifier(name: string): string {
  const escaped = name.replace(/[^\w$]|^\$/g, (odd) => (odd === "." ? "_$_" : `_$${odd.charCodeAt(0).toString(16)}_`));
  return /^(?:\d|_?$|WARP_SZ$)/.test(escaped) ? `_$_${escaped}` : escaped;
}

export const isDefined = (global: Global): boolean =>
  global.kind === "function" ? global.blocks.length > 0 : global.kind === "alias" || global.initialiser !== undefined;

export function nameOf(global: Global): string {
  const isMaths = global.kind === "function" && !isDefined(global) && C_MATHS.test(global.name);
  return isMaths ? `__nv_${global.name}` : identifier(global.name);
}

/** With a space after it. Copies that must be equal are weak, so that the linker keeps one. */
export function linkageOf(global: Global): string {
  const has = (pattern: RegExp): boolean => [...global.attributes.keys()].some((key) => pattern.test(key));
  if (!isDefined(global)) return ".extern ";
  if (has(/^(?:private|internal)$/)) return "";
  return has(/^(?:(?:linkonce|weak)(?:_odr)?|available_externally|common)$/) ? ".weak " : ".visible ";
}

/** A variable of the generic space, such as a string literal or a vtable, lives in global memory. */
export const spaceOfVariable = ({ addressSpace }: IrVariable): Space => numberedSpace(addressSpace || 1);

export class Symbols {
  /** The functions that lowered instructions call, by their PTX names. */
  readonly libraryFunctions = new Map<string, Signature>();
  /** All that has been resolved. Only these functions need a prototype. */
  readonly used = new Set<Global>();
  private readonly module: IrModule;

  constructor(module: IrModule) {
    this.module = module;
  }

  /** Follows aliases. */
  resolve(name: string): { global: IrFunction | IrVariable; offset: bigint } {
    let offset = 0n;
    for (let wanted = name, step = 0; step < MAX_NESTING; step++) {
      const global = this.module.globals.get(wanted) ?? invalid(`@${brief(wanted)} is not declared`);
      this.used.add(global);
      if (global.kind !== "alias") return { global, offset };
      const { root, terms, constant } = sumOf(global.target);
      if (root.kind !== "global" || terms.length > 0) break;
      [wanted, offset] = [root.name, offset + constant];
    }
    return invalid(`the alias @${brief(name)} leads to no function or variable`);
  }

  alignmentOf(name: string): number {
    const { global, offset } = this.resolve(name);
    return global.kind === "variable" && offset === 0n ? (alignmentIn(global.attributes) ?? 1) : 1;
  }

  spaceOf(name: string): Space {
    const { global } = this.resolve(name);
    return global.kind === "variable" ? spaceOfVariable(global) : "generic";
  }
}
