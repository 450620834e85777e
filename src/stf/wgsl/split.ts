/**
 * WebGPU has no barrier between workgroups but the end of a dispatch. So at a wide sync each thread saves its variables
 * in a frame and returns. The next dispatch enters the body with `stf_resume` set to that sync's number, skips all that
 * lies before it, and clears `stf_resume` on arriving.
 */
import { roundUp } from "../shape.ts";
import { Waiting } from "../work.ts";
import { WALK, WIDE_SYNC } from "./hierarchy.ts";
import {
  BodyError,
  contains,
  isMention,
  lineBreaksIn,
  print,
  printOnOneLine,
  splitAt,
  statementsOf,
  type Token,
} from "./syntax.ts";
import { strideOf } from "./types.ts";

type Statement = readonly Token[];

/** A variable that outlives a sync. */
interface Kept {
  readonly field: string;
  readonly isBool: boolean;
  readonly isMutable: boolean;
}

const DECLARERS = ["let", "var", "const"];
const LOOPS = ["for", "while", "loop"];
const RUNNING = "stf_resume == 0u";

const blockOf = (statement: Statement): readonly Token[] => statement.find(({ text }) => text === "{")?.inside ?? [];
const agreed = (condition: string): string => `stf_agree(${condition}, stf_invocation)`;

/** Whether a statement syncs, or can jump over a sync in the statements around it. */
function interrupts(statement: Statement, exits = ["return", "break", "continue"]): boolean {
  const [{ text }] = statement;
  if (exits.includes(text) || Object.values(WIDE_SYNC).includes(text)) return true;
  const inner = exits.filter(
    (exit) => exit === "return" || !(LOOPS.includes(text) || (text === "switch" && exit === "break")),
  );
  const within = (tokens: readonly Token[]): boolean =>
    text === "switch" && tokens.some((token) => ["case", "default"].includes(token.text))
      ? tokens.some((clause) => clause.text === "{" && within(clause.inside ?? []))
      : statementsOf(tokens).some((each) => interrupts(each, inner));
  return statement.some((token) => token.text === "{" && within(token.inside ?? []));
}

/** Whether the tokens use `name` as it is declared outside them. */
function uses(tokens: readonly Token[], name: string): boolean {
  const declaresAt = (list: readonly Token[]): number =>
    list.findIndex((token, index) => token.text === name && DECLARERS.includes(list[index - 1]?.text));
  const shadow = declaresAt(tokens);
  const shadowEnd = tokens.findIndex(({ text }, index) => index > shadow && text === ";");
  return tokens.slice(0, shadow < 0 ? undefined : shadowEnd).some((token, index) => {
    if (tokens[index - 2]?.text === "for" && declaresAt(tokens[index - 1].inside ?? []) >= 0) return false;
    return (index !== shadow && isMention(tokens, index, name)) || uses(token.inside ?? [], name);
  });
}

/** The type that a declaration states, or that its literal or constructor shows. */
function typeOf(declaration: Statement): string | undefined {
  const [head, ...rest] = splitAt(declaration.slice(2, -1), "=");
  if (head.length > 0) return printOnOneLine(head.slice(1));
  const [value] = rest;
  const written = rest.length === 1 ? printOnOneLine(value) : "";
  if (/^(true|false)$/.test(written)) return "bool";
  if (/^-? ?(\d+|0x[\da-f]+)[iu]?$/i.test(written)) return written.endsWith("u") ? "u32" : "i32";
  if (/^-? ?[\d.]+(e[-+]?\d+)?f?$/i.test(written)) return "f32";
  const made = rest.length === 1 && value.at(-1)?.text === "(" ? printOnOneLine(value.slice(0, -1)) : "";
  return made === "bool" || strideOf(made) ? made : undefined;
}

export class Splitter {
  /** The members of a frame. */
  readonly members = ["site: u32", "wakes: u32"];
  /** An upper bound on a frame's size. */
  frameBytes = 16;
  sites = 0;

  block(tokens: readonly Token[], outer: readonly Kept[] = []): string {
    return this.#statements(statementsOf(tokens), outer);
  }

  #statements(statements: readonly Statement[], outer: readonly Kept[]): string {
    const kept = [...outer];
    let text = "";
    let plain: Statement[] = [];
    for (const [index, statement] of statements.entries()) {
      if (statement[0].text !== "continuing" && !interrupts(statement)) {
        plain.push(statement);
        continue;
      }
      text += this.#plain(plain, statements.slice(index).flat(), kept) + this.#interrupting(statement, kept);
      plain = [];
    }
    return text + this.#plain(plain, [], kept);
  }

  /** Statements that run as they stand, or not at all. What they declare for `later` ones goes through the frame. */
  #plain(statements: readonly Statement[], later: readonly Token[], kept: Kept[]): string {
    if (statements.length === 0) return "";
    let saves = "";
    let declarations = "";
    for (const statement of statements) {
      const [declarer, name] = statement;
      if (declarer.text === "const") declarations += ` ${printOnOneLine(statement)}`;
      if (!["let", "var"].includes(declarer.text) || !name || !uses(later, name.text)) continue;
      const variable = this.#keep(statement);
      const stored = `stf_frame.${variable.field}`;
      saves += ` ${stored} = ${variable.isBool ? `u32(${name.text})` : name.text};`;
      declarations += ` ${declarer.text} ${name.text} = ${stored}${variable.isBool ? " != 0u" : ""};`;
      // A pointer reaches the variable even where another of its name hides it.
      if (variable.isMutable) declarations += ` let stf_${variable.field} = &${name.text};`;
      kept.push(variable);
    }
    return ` if (${RUNNING}) {${print(statements.flat())}${saves} }${declarations}`;
  }

  #keep(declaration: Statement): Kept {
    const [declarer, name] = declaration;
    if (name.text === WALK) {
      throw new BodyError(name, "threads leave a partition's loop at different times; sync or return after it");
    }
    const type = typeOf(declaration);
    const stride = type === "bool" ? 4 : strideOf(type ?? "");
    if (!type || !stride) {
      throw new BodyError(
        name,
        `${name.text} has to outlast a sync that is wider than a workgroup, so it needs a written type, as in "${declarer.text} ${name.text}: f32 = …": a bool, or a 32-bit scalar, vector, matrix or array`,
      );
    }
    const field = `kept${this.members.length}`;
    this.members.push(`${field}: ${type === "bool" ? "u32" : type}`);
    this.frameBytes += roundUp(stride, 16);
    return { field, isBool: type === "bool", isMutable: declarer.text === "var" };
  }

  #interrupting(statement: Statement, kept: readonly Kept[]): string {
    const [first, ...rest] = statement;
    const lead = lineBreaksIn([{ ...first, inside: [], closing: "" }]);
    if (first.text === "continuing") return this.#continuing(statement);
    if (Object.values(WIDE_SYNC).includes(first.text)) return lead + this.#sync(first.text, kept);
    if (["return", "break", "continue"].includes(first.text)) return ` if (${RUNNING}) {${print(statement)} }`;
    const before = this.sites;
    const text = this.#compound(first, rest, kept);
    return `${lead} if (${RUNNING} || ${this.#resumesAfter(before)}) { ${text} }`;
  }

  /** Whether the thread is on its way to one of the syncs that have been met since there were `before`. */
  #resumesAfter(before: number): string {
    return `(stf_resume > ${before}u && stf_resume <= ${this.sites}u)`;
  }

  #compound(first: Token, rest: Statement, kept: readonly Kept[]): string {
    const braces = (block: Token): string =>
      `${block === first ? "" : block.space}{${this.block(block.inside ?? [], kept)}${block.closing}`;
    if (first.text === "{") return braces(first);
    const opening = rest.findIndex(({ text }) => text === "{");
    const [head, block] = [rest.slice(0, opening), rest[opening]];
    switch (first.text) {
      case "loop":
        return `loop${braces(block)}`;
      case "while":
        return `loop { if (${RUNNING} && !${agreed(print(head))}) { break; }${braces(block)} }`;
      case "for":
        return this.#forLoop(first, head[0]?.inside ?? [], block, kept);
      case "if": {
        const before = this.sites;
        const taken = braces(block);
        const choice = `var stf_taken = ${this.#resumesAfter(before)}; if (${RUNNING}) { stf_taken = ${agreed(print(head))}; }`;
        const otherwise = rest.slice(opening + 1);
        return `${choice} if (stf_taken)${taken}${lineBreaksIn(otherwise.slice(0, 1))} else {${this.block(otherwise.slice(1), kept)} }`;
      }
      default:
        throw new BodyError(
          first,
          `in a body with a wide sync, a ${first.text} cannot sync, return or continue; use if`,
        );
    }
  }

  #forLoop(keyword: Token, header: readonly Token[], block: Token, outer: readonly Kept[]): string {
    const [start, condition = [], update = []] = splitAt(header, ";");
    const kept = [...outer];
    const setUp = start.length > 0 ? [[...start, { ...keyword, text: ";", space: "" }]] : [];
    const text = this.#plain(setUp, [...condition, ...update, block], kept);
    const test = condition.length > 0 ? `if (${RUNNING} && !${agreed(print(condition))}) { break; }` : "";
    const body = `${lineBreaksIn(update)}${block.space}{${this.block(block.inside ?? [], kept)}${block.closing}`;
    return `${text} loop { ${test}${body} continuing { ${printOnOneLine(update)}; } }`;
  }

  #continuing(statement: Statement): string {
    if (Object.values(WIDE_SYNC).some((sync) => contains(statement, sync))) {
      throw new BodyError(statement[0], "a wide sync cannot stand in a continuing block; move it into the loop");
    }
    const statements = statementsOf(blockOf(statement)).map((each) =>
      each[0].text === "break" ? `${print(each.slice(0, 2))} ${agreed(print(each.slice(2, -1)))};` : print(each),
    );
    return `${print(statement.slice(0, 1))} {${statements.join("")}${statement[1]?.closing}`;
  }

  #sync(kind: string, kept: readonly Kept[]): string {
    const site = ++this.sites;
    const isSystem = kind === WIDE_SYNC.system;
    const saves = kept
      .filter(({ isMutable }) => isMutable)
      .map(({ field, isBool }) => `stf_frame.${field} = ${isBool ? "u32" : ""}(*stf_${field});`);
    const park = [
      ...saves,
      `stf_frame.site = ${site}u; stf_frame.wakes = stf_round + ${Number(isSystem)}u;`,
      "stf_frames[stf_thread] = stf_frame;",
      `if (stf_invocation == 0u) { atomicOr(&stf_status[0], ${isSystem ? Waiting.forSystem : Waiting.forDevice}u); }`,
    ];
    return ` if (${RUNNING}) { ${park.join(" ")} return; } if (stf_resume == ${site}u) { stf_resume = 0u; }`;
  }
}
