/** The variables, scopes and types of a debug build, as the DWARF that `nvcc -G` would put in its PTX. */
import { Tag } from "../../ptx/debug-info/dwarf.ts";
import { demangle } from "../../ptx/demangle.ts";
import { type IrFunction, type IrModule, isNode, type MetadataNode } from "../ir.ts";
import { nameOf } from "../lower/symbols.ts";
import { type Entry, entry, writeDwarf } from "./dwarf.ts";
import type { LineTable } from "./line-table.ts";
import { nodeIn, nodesIn, numberIn, placeOf, qualifiedName, subprogramOf, textIn } from "./nodes.ts";
import { FunctionScopes, type Home, type Scope } from "./scopes.ts";
import { TypeEntries } from "./types.ts";

const SHARED_SPACE = 3;

const isDescribed = (unit: MetadataNode | undefined): boolean => textIn(unit, "emissionKind") === "FullDebug";

export class DebugInfo {
  private readonly module: IrModule;
  private readonly lineTable: LineTable;
  private readonly types = new TypeEntries();
  private readonly functions: Scope[] = [];
  /** Static and shared variables by their function, and the module's own by `undefined`. */
  private readonly statics = new Map<MetadataNode | undefined, (() => Entry)[]>();
  private labels = 0;

  constructor(module: IrModule, lineTable: LineTable) {
    this.module = module;
    this.lineTable = lineTable;
  }

  /** Undefined for a function that has line information at most. */
  describe({ attachments }: IrFunction): FunctionScopes | undefined {
    const subprogram = attachments.get("dbg");
    if (!subprogram || !isDescribed(nodeIn(subprogram, "unit"))) return undefined;
    const scopes = new FunctionScopes(subprogram, () => `$scope${this.labels++}`);
    this.functions.push(scopes.root);
    return scopes;
  }

  /** The sections that end the module. */
  finish(): string[] {
    const unit = this.module.namedMetadata.get("llvm.dbg.cu")?.elements.find(isNode);
    if (!unit || !isDescribed(unit)) return [];
    this.findStatics(unit);
    const children = [
      ...this.staticsOf(undefined),
      ...this.functions.flatMap((scope) => this.scope(scope, true)),
      ...this.dynamicShared(),
      ...this.types.finish(),
    ];
    return writeDwarf(entry(Tag.compileUnit, { name: placeOf(unit).file }, children));
  }

  private findStatics(unit: MetadataNode): void {
    const symbols = new Map([...this.module.globals.values()].map((each) => [each.attachments.get("dbg"), each]));
    for (const described of nodesIn(unit, "globals")) {
      const [variable, global] = [nodeIn(described, "var"), symbols.get(described)];
      if (!variable || !textIn(variable, "name")) continue;
      const [operation, value, end] = nodeIn(described, "expr")?.elements ?? [];
      const isConstant = operation === "DW_OP_constu" && typeof value === "bigint" && end === "DW_OP_stack_value";
      const write = (): Entry => {
        const written = this.variable(variable, global && { symbol: nameOf(global), offset: 0n });
        if (!global && isConstant) written.attributes.constValue = value;
        return written;
      };
      const owner = subprogramOf(variable);
      if (!this.statics.get(owner)?.push(write)) this.statics.set(owner, [write]);
    }
  }

  private staticsOf(owner: MetadataNode | undefined): Entry[] {
    return this.statics.get(owner)?.map((write) => write()) ?? [];
  }

  /** Clang describes no `extern` variable, so an `extern __shared__` array gets its type from the IR. */
  private dynamicShared(): Entry[] {
    const structs = this.module.metadata.filter(({ name }) => name === "DICompositeType");
    const named = new Map(structs.map((node) => [qualifiedName(node), node]));
    return [...this.module.globals.values()].flatMap((global) => {
      if (global.kind !== "variable" || global.addressSpace !== SHARED_SPACE || global.initialiser) return [];
      const name = demangle(global.name)?.name ?? global.name;
      const location = { symbol: nameOf(global), offset: 0n };
      return entry(Tag.variable, { name, type: this.types.guess(global.type, named), location });
    });
  }

  private variable(node: MetadataNode, home: Home | undefined): Entry {
    const { file, line } = placeOf(node);
    const type = this.types.of(nodeIn(node, "type"));
    return entry(numberIn(node, "arg") ? Tag.formalParameter : Tag.variable, {
      name: qualifiedName(node),
      type: home?.isReference ? this.types.referenceTo(type) : type,
      declFile: BigInt(this.lineTable.fileNumber(file)),
      declLine: BigInt(line),
      location: home,
    });
  }

  private scope({ node, call, ranges, variables, children }: Scope, isFunction = false): Entry[] {
    if (ranges.length === 0) return [];
    const own = [...this.staticsOf(node), ...[...variables].map(([variable, home]) => this.variable(variable, home))];
    const inner = [...children.values()].flatMap((child) => this.scope(child));
    if (!isFunction && !call)
      return own.length > 0 ? [entry(Tag.lexicalBlock, { ranges: { ranges } }, [...own, ...inner])] : inner;
    const name = qualifiedName(node);
    if (!call) {
      const [{ from, to }] = ranges;
      return [entry(Tag.subprogram, { name, lowPc: { label: from }, highPc: { label: to } }, [...own, ...inner])];
    }
    const { file, line, column } = placeOf(call);
    const [callFile, callLine, callColumn] = [this.lineTable.fileNumber(file), line, column].map(BigInt);
    const attributes = { name, ranges: { ranges }, callFile, callLine, callColumn };
    return [entry(Tag.inlinedSubroutine, attributes, [...own, ...inner])];
  }
}
