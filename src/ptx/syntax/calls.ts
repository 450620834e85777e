import type { Call, Operand, PtxFunction, Register, Signature, Variable } from "../ast.ts";
import { brief, type Span } from "../diagnostics.ts";
import { bytesOfValue } from "../layout.ts";
import { conformScalar, plainRule } from "./conform.ts";
import type { Lexer } from "./lexer.ts";
import type { OperandParser, RawOperand } from "./operands.ts";
import type { Entity } from "./scopes.ts";

type Formal = Variable | Register;

const tables = new WeakMap<Variable, readonly PtxFunction[]>();

function targetsOf(entity: Entity | undefined): readonly PtxFunction[] | undefined {
  if (entity?.kind === "calltargets") return entity.targets;
  if (entity?.kind !== "variable") return undefined;
  if (!tables.has(entity)) {
    const targets = (entity.initialiser?.relocations ?? []).map(({ target }) => target);
    tables.set(entity, [...new Set(targets.filter((target) => target.kind === "function"))]);
  }
  return tables.get(entity);
}

function conformArgument(raw: RawOperand, formal: Formal, isResult: boolean): Operand | string {
  if (raw.kind !== "symbol" || raw.variable.space !== "param") {
    if (formal.kind === "variable" && formal.isArray) return "must be a .param variable";
    return conformScalar(raw, plainRule(formal.type, isResult));
  }
  const needed = bytesOfValue(formal);
  // An unsized array takes the arguments of a variadic function.
  return needed === 0 || needed === raw.variable.size ? raw : `must have ${needed} bytes, not ${raw.variable.size}`;
}

/** The formals as they were written: each is one variable or register, or the elements of a vector register. */
function asWritten(formals: readonly Formal[]): Formal[][] {
  const groups: Formal[][] = [];
  for (const formal of formals) {
    if (formal.kind === "register" && formal.element) groups[groups.length - 1].push(formal);
    else groups.push([formal]);
  }
  return groups;
}

/** Reads what follows `call`, and checks it against the callee's signature. */
export function parseCall(lexer: Lexer, operands: OperandParser, first: Span): Omit<Call, "span"> {
  const parseList = (): RawOperand[] => lexer.listUntil(")", operands.operand);
  const results = lexer.accept("(") ? parseList() : undefined;
  if (results) lexer.expect(",");
  const name = brief(lexer.token);
  const callee = operands.entity("a function");
  let more = lexer.accept(",");
  const hasArguments = more && lexer.accept("(");
  const args = hasArguments ? parseList() : [];
  if (hasArguments) more = lexer.accept(",");
  const guide = more ? operands.entity("a prototype or a list of targets") : undefined;

  const fail = (message: string): never => lexer.fail("bad-call", message, lexer.spanFrom(first));
  if (callee.kind !== "function" && callee.kind !== "register") return fail(`${name} is not a function`);
  if (callee.kind === "function" && callee.isKernel) return fail(`${name} is a kernel, which cannot be called`);
  if (callee.kind === "register" && bytesOfValue(callee) < 4) return fail(`${name} cannot hold a function's address`);
  const targets = callee.kind === "register" ? targetsOf(guide) : undefined;
  const signature: Signature | undefined =
    callee.kind === "function" ? callee : guide?.kind === "prototype" ? guide : targets?.[0];
  if (!signature) return fail("an indirect call needs a .callprototype or a list of targets");

  const conform = (raws: readonly RawOperand[], formals: readonly Formal[], noun: string): Operand[] => {
    const groups = asWritten(formals);
    if (raws.length !== groups.length) fail(`${name} has ${groups.length} ${noun}s, not ${raws.length}`);
    return raws.flatMap((raw, index) => {
      const complain = (complaint: string): never => fail(`${noun} ${index + 1} of ${name} ${complaint}`);
      const group = groups[index];
      const elements = group.length > 1 && raw.kind === "vector" ? raw.elements : [raw];
      if (elements.length !== group.length) complain(`must be a vector of ${group.length}`);
      return elements.map((element, position) => {
        const outcome = conformArgument(element, group[position], noun === "result");
        return typeof outcome === "string" ? complain(outcome) : outcome;
      });
    });
  };
  return {
    kind: "call",
    callee,
    targets,
    arguments: conform(args, signature.parameters, "argument"),
    results: conform(results ?? [], signature.results, "result"),
  };
}
