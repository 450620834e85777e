/** The types of the source language. Typedefs and qualifiers show only in the name. */
interface Named {
  readonly name: string;
  readonly size: number;
}

export interface IntegerType extends Named {
  readonly kind: "integer";
  readonly isSigned: boolean;
  readonly enumerators?: ReadonlyMap<string, bigint>;
}

export interface PointerType extends Named {
  readonly kind: "pointer" | "reference";
  readonly target: SourceType;
}

export interface ArrayType extends Named {
  readonly kind: "array";
  readonly element: SourceType;
  /** Zero when the declaration does not say. */
  readonly length: number;
}

export interface Member {
  readonly name: string;
  readonly type: SourceType;
  readonly offset: number;
  /** A base class or an anonymous union, whose members count as those of the struct around it. */
  readonly isTransparent: boolean;
  /** `shift` counts from the lowest bit of the byte at `offset`. */
  readonly bitField?: { readonly shift: number; readonly bits: number };
}

/** A struct, class or union. */
export interface StructType extends Named {
  readonly kind: "struct";
  readonly members: readonly Member[];
}

export interface FloatType extends Named {
  readonly kind: "float";
  readonly format: "f16" | "bf16" | "f32" | "f64";
}

/** `opaque` is `void`, a function, or a type that is only declared. */
export type SourceType =
  | IntegerType
  | FloatType
  | PointerType
  | ArrayType
  | StructType
  | (Named & { readonly kind: "bool" })
  | (Named & { readonly kind: "opaque" });

export const VOID: SourceType = { kind: "opaque", name: "void", size: 0 };

export function pointerTo(target: SourceType, sign: "*" | "&" | "&&" = "*"): PointerType {
  const name =
    target.kind === "array" && target.name.includes("[")
      ? target.name.replace("[", ` (${sign})[`)
      : `${target.name}${target.name.endsWith("*") ? "" : " "}${sign}`;
  return { kind: sign === "*" ? "pointer" : "reference", name, size: 8, target };
}

export function arrayOf(element: SourceType, length: number): ArrayType {
  const name = element.name.replace(/(?=\[)|$/, `[${length || ""}]`);
  return { kind: "array", name, size: element.size * length, element, length };
}
