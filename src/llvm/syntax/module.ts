import { brief } from "../../ptx/diagnostics.ts";
import {
  type Attachments,
  type Block,
  constantOf,
  type DebugRecord,
  type Global,
  type Instruction,
  type IrFunction,
  type IrModule,
  isNode,
  type Local,
} from "../ir.ts";
import { parseOperation } from "./operations.ts";
import { type AttributeMap, type Mutable, Parser } from "./parser.ts";
import { parseValue } from "./values.ts";

const NO_ATTACHMENTS: Attachments = new Map();

class ModuleParser extends Parser {
  private readonly globals = new Map<string, Mutable<Global> & { attributes: AttributeMap }>();
  private readonly groups = new Map<string, AttributeMap>();
  private sourceFile: string | undefined;

  parse(): IrModule {
    while (!this.lexer.isKind("end")) this.item();
    for (const { attributes } of this.globals.values()) {
      for (const key of [...attributes.keys()])
        for (const entry of this.groups.get(key) ?? []) attributes.set(...entry);
    }
    this.applyAnnotations();
    const { named, numbered } = this.metadata;
    return {
      sourceFile: this.sourceFile,
      globals: this.globals,
      namedMetadata: named,
      metadata: [...numbered.values()],
    };
  }

  private item(): void {
    const { lexer } = this;
    this.locals.clear();
    this.blocks.clear();
    if (lexer.isKind("metadata")) this.metadata.define();
    else if (lexer.isKind("local")) this.types.define();
    else if (lexer.isKind("global")) this.variable();
    else if (lexer.is("define") || lexer.is("declare")) this.function();
    else if (lexer.accept("attributes")) this.group();
    else if (lexer.accept("source_filename")) this.sourceFile = this.assignedString();
    else if (lexer.accept("target")) this.checkTarget();
    else if (lexer.is("module")) lexer.fail("asm outside a function is not supported");
    else if (lexer.token[0] === "$") {
      // The linkage of a comdat's members already lets the linker keep one copy.
      lexer.advance();
      lexer.skipLine();
    } else lexer.expected("a function, a variable, a type or metadata");
  }

  private assignedString(): string {
    this.lexer.expect("=");
    return this.lexer.name("string", "a string");
  }

  /** The layout is that of nvptx64, with 64-bit pointers into every space. */
  private checkTarget(): void {
    const span = this.lexer.span();
    const isTriple = this.lexer.advance() === "triple";
    const text = this.assignedString();
    if (isTriple ? text.startsWith("nvptx64") : !/^E|-p[0-5]?:32/.test(text)) return;
    this.lexer.fail(`the target is "${brief(text)}", not nvptx64 with 64-bit pointers`, span);
  }

  private group(): void {
    const { lexer } = this;
    const name = lexer.take("hash", "a group's number");
    lexer.expect("=");
    lexer.expect("{");
    this.groups.set(name, this.attributes());
    lexer.expect("}");
  }

  private add(global: Global & { attributes: AttributeMap }): void {
    if (this.globals.has(global.name)) this.lexer.fail(`@${brief(global.name)} is defined twice`, global.span);
    this.globals.set(global.name, global);
  }

  private variable(): void {
    const { lexer } = this;
    const span = lexer.span();
    const name = lexer.name("global", "a name");
    lexer.expect("=");
    const attributes = this.attributes();
    const type = this.types.parse();
    if (attributes.has("alias")) {
      if (lexer.accept("(")) lexer.skipArguments();
      lexer.expect(",");
      const target = lexer.isKind("word") && !lexer.is("ptr") ? this.untypedConstant() : this.typedValue();
      this.add({ kind: "alias", name, attributes, attachments: NO_ATTACHMENTS, span, target });
      return;
    }
    if (!attributes.has("global") && !attributes.has("constant")) lexer.fail('expected "global" or "constant"', span);
    const isDeclaration = attributes.has("external") || attributes.has("extern_weak");
    const initialiser = isDeclaration ? undefined : parseValue(this, type);
    let attachments = NO_ATTACHMENTS;
    while (lexer.accept(",")) {
      if (lexer.isKind("metadata")) attachments = this.metadata.attach(attachments);
      else this.attributes(attributes);
    }
    this.attributes(attributes);
    const addressSpace = Number(attributes.get("addrspace") ?? 0);
    this.add({ kind: "variable", name, attributes, attachments, span, type, addressSpace, initialiser });
  }

  private untypedConstant(): Extract<Global, { kind: "alias" }>["target"] {
    const operation = parseOperation(this, true);
    return { kind: "expression", type: operation.type, operation };
  }

  private attachments(earlier: Attachments): Attachments {
    let attachments = earlier;
    while (this.lexer.isKind("metadata") && !this.lexer.startsLine) {
      attachments = this.metadata.attach(attachments);
      this.lexer.accept(",");
    }
    return attachments;
  }

  private function(): void {
    const { lexer } = this;
    const span = lexer.span();
    const isDefinition = lexer.advance() === "define";
    const leading = this.attachments(NO_ATTACHMENTS);
    const attributes = this.attributes();
    const result = { type: this.types.parse(), attributes };
    const name = lexer.name("global", "a function's name");
    const locals: Local[] = [];
    lexer.expect("(");
    const listed = lexer.listUntil(")", () => {
      if (lexer.accept("...")) return undefined;
      const parameter = this.parameter();
      if (isDefinition) locals.push(this.local(lexer.name("local", "a parameter's name"), parameter.type, span));
      return parameter;
    });
    this.attributes(attributes);
    const attachments = this.attachments(leading);
    const signature = {
      result,
      parameters: listed.flatMap((each) => each ?? []),
      isVariadic: listed.includes(undefined),
    };
    const body = { arguments: locals, blocks: isDefinition ? this.body(locals) : [] };
    const isKernel = attributes.has("ptx_kernel");
    this.add({ kind: "function", name, attributes, attachments, span, isKernel, ...signature, ...body });
  }

  private body(parameters: readonly Local[]): IrFunction["blocks"] {
    const { lexer } = this;
    const blocks: Block[] = [];
    // An entry block with no label takes the first number that no parameter has.
    const entry = String(parameters.filter(({ name }) => /^\d+$/.test(name)).length);
    lexer.expect("{");
    do {
      const block = this.block(blocks.length === 0 && !lexer.isKind("label") ? entry : lexer.name("label", "a label"));
      if (block.instructions.length > 0) lexer.fail(`the block ${brief(block.name)} is defined twice`);
      do block.instructions.push(this.instruction(parameters));
      while (!lexer.isKind("label") && !lexer.is("}"));
      blocks.push(block);
    } while (!lexer.is("}"));
    for (const { name, instructions } of this.blocks.values()) {
      if (instructions.length === 0) lexer.fail(`this function has no block ${brief(name)}`);
    }
    lexer.advance();
    return blocks;
  }

  private instruction(parameters: readonly Local[]): Instruction {
    const { lexer } = this;
    const records: DebugRecord[] = [];
    while (lexer.isKind("hash")) records.push(this.metadata.record());
    const span = lexer.span();
    const name = lexer.isKind("local") ? lexer.name("local", "a name") : undefined;
    if (name !== undefined) lexer.expect("=");
    const operation = parseOperation(this, false);
    lexer.accept(",");
    const attachments = this.attachments(NO_ATTACHMENTS);
    const isDefining = name !== undefined && operation.opcode !== "unsupported";
    const result = isDefining ? this.local(name, operation.type, span) : undefined;
    if (result && (result.definition || parameters.includes(result))) {
      lexer.fail(`%${brief(result.name)} is defined twice`, span);
    }
    const instruction = Object.assign(operation, { result, attachments, records, span });
    if (result) result.definition = instruction;
    return instruction;
  }

  /** Before LLVM 20, metadata said which functions are kernels, and gave their launch bounds. */
  private applyAnnotations(): void {
    for (const annotation of this.metadata.named.get("nvvm.annotations")?.elements ?? []) {
      const [subject, key, value] = isNode(annotation) ? annotation.elements : [];
      const fn = typeof subject === "object" && subject.kind === "global" ? this.globals.get(subject.name) : undefined;
      if (fn?.kind !== "function" || typeof value !== "object" || isNode(value)) continue;
      if (key === "kernel") fn.isKernel = true;
      if (key === "maxntidx") fn.attributes.set("nvvm.maxntid", String(constantOf(value)));
    }
  }
}

/** Reads a module of LLVM IR. Throws a `CompileError` at the first thing that is malformed. */
export const parseIr = (text: string, file: string): IrModule => new ModuleParser(text, file).parse();
