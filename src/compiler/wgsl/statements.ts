/** Writes the body of `main`. */
import { intrinsics } from "../ir/intrinsics.ts";
import type { Value, Variable } from "../ir/ir.ts";
import { type Counter, holdsBarrier, mayBreak, type Statement } from "../ir/tree.ts";
import { Expressions } from "./expressions.ts";
import { u32Literal, wgslTypes } from "./literals.ts";
import { Locals } from "./locals.ts";
import type { ModuleScope } from "./module-scope.ts";
import { type SharedSlots, shareSlots, variablesFit } from "./shared-slots.ts";

export interface Line {
  readonly text: string;
  readonly ptxLine: number;
}

const mentionsTurn = ({ op, args, block }: Value): boolean => op === "turn" || (!block && args.some(mentionsTurn));

export class StatementWriter {
  readonly lines: Line[] = [];
  readonly #scope: ModuleScope;
  readonly #locals: Locals;
  readonly #shared: SharedSlots | undefined;
  /** The `var`s to declare at the start of each list. */
  readonly #declarations: ReadonlyMap<readonly Statement[], readonly (Value | Variable)[]>;
  readonly #expressions: Expressions;
  #indent = "  ";
  #ptxLine = 0;
  #temporaries = 0;

  constructor(scope: ModuleScope, body: readonly Statement[]) {
    const { threadsPerInvocation, target, report } = scope.compilation;
    const fit = (items: Iterable<Value | Variable>): boolean => variablesFit(body, items, threadsPerInvocation);
    this.#scope = scope;
    this.#locals = new Locals(body);
    this.#shared = fit(this.#locals.mutable) ? undefined : shareSlots(body, this.#locals);
    if (this.#shared && !fit(this.#shared.slots) && target.workarounds.includes("limitVariables")) {
      const message =
        "the kernel keeps more values alive at once than the 8,192 bytes of variables that this browser allows";
      throw report.error("unsupported-on-webgpu", undefined, message, "unroll its loops less, or use smaller blocks");
    }
    this.#declarations = this.#shared ? new Map([[body, this.#shared.slots]]) : this.#locals.declarations;
    this.#expressions = new Expressions(scope, this.#locals, this.#shared?.slotOf);
    if (threadsPerInvocation > 1) this.#writeFolded(body);
    else this.#writeList(body);
    if (scope.resources.system.has("strayAccess")) this.#line(`${scope.linker.call(intrinsics.report_stray_access)};`);
  }

  #line(text: string): void {
    this.lines.push({ text: this.#indent + text, ptxLine: this.#ptxLine });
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
    for (const item of this.#declarations.get(list) ?? []) {
      this.#line(`var ${this.#expressions.nameOf(item)} = ${wgslTypes[item.type]}();`);
    }
  }

  #clearSlots(statement: Statement): void {
    for (const slot of this.#shared?.takenAt.get(statement) ?? []) {
      this.#line(`${this.#expressions.nameOf(slot)} = ${wgslTypes[slot.type]}();`);
    }
  }

  #writeList(list: readonly Statement[]): void {
    this.#declare(list);
    this.#writeRun(list);
  }

  #writeRun(statements: readonly Statement[]): void {
    for (const statement of statements) {
      this.#clearSlots(statement);
      this.#write(statement, (arm) => this.#writeList(arm));
    }
  }

  /**
   * An invocation that runs several threads repeats each stretch between barriers for each of them. Control flow
   * around barriers is uniform, so it is written once and follows the first thread.
   */
  #writeFolded(list: readonly Statement[]): void {
    const forEachThread = (write: () => void): void => {
      for (let slot = 0; slot < this.#scope.compilation.threadsPerInvocation; slot++) {
        this.#expressions.suffix = threadSuffix(slot);
        write();
      }
      this.#expressions.suffix = "";
    };
    let run: Statement[] = [];
    const flush = (): void => {
      if (run.length === 0) return;
      forEachThread(() => {
        if (this.#scope.resources.system.has("currentThread"))
          this.#line(`current_thread = thread${this.#expressions.suffix};`);
        this.#writeRun(run);
      });
      run = [];
    };
    forEachThread(() => this.#declare(list));
    for (const statement of list) {
      if (holdsBarrier(statement) || mayBreak(statement)) {
        flush();
        forEachThread(() => this.#clearSlots(statement));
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
        break;
    }
    this.#line("}");
  }

  #loopHead(counter: Counter | undefined): string {
    if (!counter) return "loop";
    const turn = this.#expressions.use(counter.turn);
    return `for (var ${turn} = 0u; ${turn} < ${u32Literal(counter.limit)}; ${turn}++)`;
  }

  #writeValue(value: Value): void {
    const expressions = this.#expressions;
    const { linker, elements, resources, compilation } = this.#scope;
    const { uniformAtomicLoads } = compilation.target;
    switch (value.op) {
      case "write":
        this.#line(`${expressions.nameOf(value.data)} = ${expressions.use(value.args[0])};`);
        return;
      case "writeElement": {
        const stored = expressions.use(value.args[value.args.length - 1]);
        this.#line(elements.store(value.data.array, expressions.element(value), stored, value.data.component));
        return;
      }
      case "fault": {
        const site = compilation.report.faultSite(value.data.kind, value.place, value.data.message);
        this.#line(`${linker.call(intrinsics.report_fault, u32Literal(site))};`);
        return;
      }
      case "barrier":
      case "exchangeBarrier":
        this.#writeStorageBarrier(value.data === "storage");
        this.#line("workgroupBarrier();");
        if (resources.system.has("meetings")) this.#line("meetings++;");
        if (value.op === "barrier" && resources.system.has("warpOffset")) this.#line("warp_offset = 0u;");
        return;
      case "vote": {
        const cast = uniformAtomicLoads ? intrinsics.store_vote : intrinsics.cast_vote;
        this.#line(`if (${expressions.use(value.args[0])}) { ${linker.call(cast, "votes + 1u")}; }`);
        return;
      }
      case "voteResult":
        this.#writeStorageBarrier(false);
        this.#line("votes++;");
        this.#bind(value, `workgroupUniformLoad(&${uniformAtomicLoads ? "last_vote" : "last_vote_won"}) == votes`);
        return;
      default:
        if (this.#locals.inlined.has(value)) return;
        if (this.#locals.isUsed(value)) this.#bind(value, expressions.define(value));
        else if (value.op === "effect") this.#line(`${expressions.define(value)};`);
    }
  }

  #writeStorageBarrier(needed: boolean): void {
    if (needed || this.#scope.exchange?.array.home === "scratch") this.#line("storageBarrier();");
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
