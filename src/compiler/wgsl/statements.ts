/** Writes the body of `main`. */
import type { Value } from "../ir/ir.ts";
import type { Kernel } from "../kernel.ts";
import type { Place } from "../plan.ts";
import { type Counter, holdsBarrier, mayBreak, type Statement } from "../structure/tree.ts";
import type { Environment } from "./environment.ts";
import { Expressions } from "./expressions.ts";
import { u32Literal, wgslTypes } from "./literals.ts";
import { Locals } from "./locals.ts";

export interface Line {
  readonly text: string;
  readonly ptxLine: number;
  /** The line only assigns this module-scope variable, and is left out if nothing reads it. */
  readonly onlyFor?: string;
}

const mentionsTurn = ({ op, args, block }: Value): boolean => op === "turn" || (!block && args.some(mentionsTurn));

export class StatementWriter {
  readonly lines: Line[] = [];
  /** Counters that the body uses and its preamble must declare. */
  readonly counters = new Set<string>();
  readonly #kernel: Kernel;
  readonly #environment: Environment;
  readonly #locals: Locals;
  readonly #expressions: Expressions;
  #indent = "  ";
  #ptxLine = 0;
  #temporaries = 0;

  constructor(kernel: Kernel, environment: Environment, body: readonly Statement[]) {
    this.#kernel = kernel;
    this.#environment = environment;
    this.#locals = new Locals(body);
    this.#expressions = new Expressions(environment, this.#locals);
    if (kernel.threadsPerInvocation > 1) this.#writeFolded(body);
    else this.#writeList(body);
    if (environment.linker.has("note_stray_access")) this.#perform("report_stray_access");
  }

  #line(text: string, onlyFor?: string): void {
    this.lines.push({ text: this.#indent + text, ptxLine: this.#ptxLine, onlyFor });
  }

  #perform(fn: string, argument = ""): void {
    this.#environment.linker.require(fn);
    this.#line(`${fn}(${argument});`);
  }

  #nested(write: () => void): void {
    const outer = this.#indent;
    this.#indent += "  ";
    write();
    this.#indent = outer;
  }

  /**
   * Dawn clears a `var` with no initialiser only once, even in a loop. It then stays alive around the whole loop, and
   * with hundreds of those NVIDIA's register allocator spills them all, and has been seen to confuse two.
   */
  #declare(list: readonly Statement[]): void {
    for (const item of this.#locals.declarations.get(list) ?? []) {
      this.#line(`var ${this.#expressions.nameOf(item)} = ${wgslTypes[item.type]}();`);
    }
  }

  #writeList(list: readonly Statement[]): void {
    this.#declare(list);
    for (const statement of list) this.#write(statement, (arm) => this.#writeList(arm));
  }

  /**
   * An invocation that runs several threads repeats each stretch between barriers for each of them. Control flow
   * around barriers is uniform, so it is written once and follows the first thread.
   */
  #writeFolded(list: readonly Statement[]): void {
    const forEachThread = (write: () => void): void => {
      for (let slot = 0; slot < this.#kernel.threadsPerInvocation; slot++) {
        this.#expressions.suffix = threadSuffix(slot);
        write();
      }
      this.#expressions.suffix = "";
    };
    let run: Statement[] = [];
    const flush = (): void => {
      if (run.length === 0) return;
      forEachThread(() => {
        this.#line(`current_thread = thread${this.#expressions.suffix};`, "current_thread");
        for (const statement of run) this.#write(statement, (arm) => this.#writeList(arm));
      });
      run = [];
    };
    forEachThread(() => this.#declare(list));
    for (const statement of list) {
      if (holdsBarrier(statement) || mayBreak(statement)) {
        flush();
        this.#write(statement, (arm) => this.#writeFolded(arm));
      } else {
        run.push(statement);
      }
    }
    flush();
  }

  #write(statement: Statement, writeArm: (arm: readonly Statement[]) => void): void {
    const place =
      statement.kind === "value" ? statement.value.place : "place" in statement ? statement.place : undefined;
    this.#ptxLine = place?.span.line ?? this.#ptxLine;
    const expressions = this.#expressions;
    const arm = (opening: string, body: readonly Statement[]): void => {
      this.#line(`${opening} {`);
      this.#nested(() => writeArm(body));
    };
    switch (statement.kind) {
      case "value":
        this.#writeValue(statement.value);
        return;
      case "copy":
        this.#writeCopies(statement.moves);
        return;
      case "break":
        this.#line("break;");
        return;
      case "if": {
        const {
          condition,
          arms: [then, otherwise],
        } = statement;
        // Negated, a loop's count would no longer be recognised as the test in its head.
        const hasThen = then.length > 0 || (otherwise.length > 0 && mentionsTurn(condition));
        if (hasThen) arm(`if (${expressions.use(condition)})`, then);
        if (otherwise.length > 0) arm(hasThen ? "} else" : `if (${expressions.negation(condition)})`, otherwise);
        if (then.length + otherwise.length === 0) return;
        break;
      }
      case "switch":
        this.#line(`switch (${expressions.use(statement.condition)}) {`);
        this.#nested(() =>
          statement.arms.forEach((body, index) => {
            const numbers = statement.cases[index];
            arm(numbers ? `case ${numbers.map(u32Literal).join(", ")}:` : "default:", body);
            this.#line("}");
          }),
        );
        break;
      case "loop":
        arm(this.#loopHead(statement.counter), statement.arms[0]);
        this.#nested(() => this.#writeBudgetCheck(statement, place));
        break;
    }
    this.#line("}");
  }

  #loopHead(counter: Counter | undefined): string {
    if (!counter) return "loop";
    const turn = this.#expressions.use(counter.turn);
    return `for (var ${turn} = 0u; ${turn} < ${u32Literal(counter.limit)}; ${turn}++)`;
  }

  /** Loops around barriers count apart from the others, so that the whole workgroup leaves them together. */
  #writeBudgetCheck(loop: Statement, place: Place | undefined): void {
    const { loopBudget } = this.#kernel.options;
    if (loopBudget === undefined) return;
    const counter = holdsBarrier(loop) ? "joint_iterations" : `iterations${this.#expressions.suffix}`;
    const site = this.#kernel.faultSite(
      "loop-budget",
      place,
      `the thread ran more than ${loopBudget} loop iterations; raise loopBudget`,
    );
    this.counters.add(counter);
    this.#environment.linker.require("report_fault");
    this.#line(`${counter}++;`);
    this.#line(`if (${counter} > ${u32Literal(Math.min(loopBudget, 2 ** 31))}) { report_fault(${site}u); break; }`);
  }

  #writeValue(value: Value): void {
    const kernel = this.#kernel;
    const expressions = this.#expressions;
    const { linker } = this.#environment;
    switch (value.op) {
      case "write":
        this.#line(`${expressions.nameOf(value.data)} = ${expressions.use(value.args[0])};`);
        return;
      case "writeElement":
        this.#line(
          this.#environment.store(
            value.data.region,
            expressions.element(value),
            expressions.use(value.args[value.args.length - 1]),
          ),
        );
        return;
      case "fault":
        this.#perform("report_fault", `${kernel.faultSite(value.data.kind, value.place, value.data.message)}u`);
        return;
      case "barrier":
      case "exchangeBarrier":
        this.#writeStorageBarrier(kernel.storageBarriers.has(value));
        this.#line("workgroupBarrier();");
        this.#line("meetings++;", "meetings");
        return;
      case "vote":
        this.counters.add("votes");
        linker.require("last_vote_won");
        this.#line(`if (${expressions.use(value.args[0])}) { last_vote_won = votes + 1u; }`);
        return;
      case "voteResult":
        this.#writeStorageBarrier(false);
        this.#line("votes++;");
        this.#bind(value, "workgroupUniformLoad(&last_vote_won) == votes");
        return;
      default:
        if (this.#locals.inlined.has(value)) return;
        if (this.#locals.isUsed(value)) this.#bind(value, expressions.define(value));
        else if (value.op === "effect") this.#line(`${expressions.define(value)};`);
    }
  }

  #writeStorageBarrier(needed: boolean): void {
    if (needed || this.#kernel.exchange.spilledAt !== undefined) this.#line("storageBarrier();");
  }

  #bind(value: Value, expression: string): void {
    this.#line(`${this.#locals.mutable.has(value) ? "" : "let "}${this.#expressions.nameOf(value)} = ${expression};`);
  }

  /** A phi that a later move still reads gets its new value only at the end. */
  #writeCopies(moves: readonly (readonly [Value, Value])[]): void {
    const expressions = this.#expressions;
    const lastRead = new Map<Value, number>();
    moves.forEach(([, source], index) => {
      this.#locals.forEachMention(source, (value) => lastRead.set(value, index));
    });
    const deferred: string[] = [];
    moves.forEach(([phi, source], index) => {
      let target = expressions.nameOf(phi);
      if ((lastRead.get(phi) ?? 0) > index) {
        const temporary = `next${this.#temporaries++}`;
        deferred.push(`${target} = ${temporary};`);
        target = `let ${temporary}`;
      }
      this.#line(`${target} = ${expressions.use(source)};`);
    });
    for (const line of deferred) this.#line(line);
  }
}

export const threadSuffix = (slot: number): string => (slot === 0 ? "" : `__t${slot}`);
