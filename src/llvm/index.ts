/** Lowers the LLVM IR that clang writes for CUDA's device side to PTX. */
import { DebugInfo } from "./debug/debug-info.ts";
import { LineTable } from "./debug/line-table.ts";
import type { Global, IrFunction, IrModule } from "./ir.ts";
import { Refusals } from "./lower/diagnostics.ts";
import { lowerFunction, prototypeOf } from "./lower/function.ts";
import { describeSignature } from "./lower/signatures.ts";
import { isDefined, linkageOf, nameOf, Symbols } from "./lower/symbols.ts";
import { VariableWriter } from "./lower/variables.ts";
import { unsupported } from "./refusal.ts";
import { parseIr } from "./syntax/module.ts";

export interface LowerOptions {
  /** The CUDA file, as the IR's line tables name it. By default the IR's `source_filename`. */
  readonly file?: string;
  /** The default is `sm_80`. */
  readonly arch?: string;
}

/** What a vtable holds for a function that must not be called. C++ leaves them to a library that GPUs lack. */
const TRAPPING = /^__cxa_(?:pure|deleted)_virtual$/;

function declareFunction(fn: IrFunction): string {
  if (TRAPPING.test(fn.name) && !isDefined(fn)) return `${prototypeOf(fn, fn.name, ".weak ")}\n{\n\ttrap;\n}`;
  return `${prototypeOf(fn)};`;
}

/** Other modules may know a function by an alias. Within this one, every use names the function itself. */
function exportAlias(alias: Global, symbols: Symbols): string {
  const { global } = symbols.resolve(alias.name);
  const linkage = linkageOf(alias);
  if (linkage === "" || global.kind !== "function") return "";
  return `${prototypeOf(global, nameOf(alias), linkage)};\n.alias ${nameOf(alias)}, ${nameOf(global)};`;
}

function refuseConstructors(): never {
  return unsupported("a device variable cannot have a constructor that runs code", "initialise it in a kernel");
}

function lowerModule(module: IrModule, refusals: Refusals): string[] {
  const symbols = new Symbols(module);
  const lineTable = new LineTable();
  const debugInfo = new DebugInfo(module, lineTable);
  const variables = new VariableWriter(symbols);
  const globals = [...module.globals.values()].filter(({ name }) => !/^llvm\.(?!global_[cd]tors)/.test(name));
  const each = (write: (global: Global) => string | false): string[] =>
    globals
      .map((global) => refusals.attempt(global.span, global.attachments.get("dbg"), () => write(global) || ""))
      .filter(Boolean);

  const bodies = each(
    (fn) => fn.kind === "function" && isDefined(fn) && `\n${lowerFunction(fn, symbols, lineTable, debugInfo)}`,
  );
  const data = each((variable) => {
    if (variable.kind !== "variable") return false;
    // Clang declares `threadIdx` and its kin as variables, though nothing reads them.
    if (variable.attributes.has("extern_weak") && !symbols.used.has(variable)) return false;
    return variable.name.startsWith("llvm.") ? refuseConstructors() : variables.write(variable);
  });
  // It numbers files, so it comes before the line table is finished.
  const sections = debugInfo.finish();
  const names = new Set(globals.map(nameOf));
  return [
    ...[...symbols.libraryFunctions].flatMap(([name, signature]) =>
      names.has(name) ? [] : `.extern .func ${describeSignature(signature, name)};`,
    ),
    ...each((fn) => fn.kind === "function" && symbols.used.has(fn) && declareFunction(fn)),
    ...data,
    ...bodies,
    ...each((alias) => alias.kind === "alias" && exportAlias(alias, symbols)),
    ...lineTable.finish(),
    ...sections,
  ];
}

/**
 * One PTX module for one translation unit. Maths functions stay external, as `__nv_*`. Throws a `CompileError` that
 * points into the CUDA source, if the IR has line tables.
 */
export function lowerToPtx(ir: string, { file, arch = "sm_80" }: LowerOptions = {}): string {
  const irFile = `${file ?? "module"}.ll`;
  const module = parseIr(ir, irFile);
  const refusals = new Refusals();
  const items = lowerModule(module, refusals);
  refusals.throwAny(file ?? module.sourceFile, irFile);
  return [".version 8.4", `.target ${arch}`, ".address_size 64", "", ...items, ""].join("\n");
}
