/** `printf` and `assert`, which write the log that `log-message.ts` reads. */

import { printfArguments } from "../../../ptx/printf.ts";
import type { Builder } from "../../ir/builder.ts";
import { logLiteral } from "../../ir/generated.ts";
import { numberOf, type Value } from "../../ir/ir.ts";
import type { LowerExternal, Lowering } from "../lowering.ts";
import { type Literal, literalArgument } from "./literals.ts";

/** CUDA's limit. */
const MAX_ARGUMENTS = 32;

/** What `printf_scan` finds, in the bits above its state. */
const Found = { nothing: 0, word: 1, string: 3 };

const loadByte = (b: Builder, text: Value, index: Value): Value =>
  b.load({ space: "generic", bytes: 1 }, b.add(text, b.zext(index)));

const logKnown = (b: Builder, { id, bytes }: Literal): Value => b.call(logLiteral(id, bytes));

/** Logs a text record from memory. The null pointer gives record zero. */
function logString(b: Builder, text: Value): Value {
  const record = b.variable("text", b.u32(0));
  b.when(b.ne(text, 0), () => {
    const length = b.variable("length", b.u32(0));
    b.loop((breakIf) => {
      breakIf(b.eq(loadByte(b, text, b.get(length)), 0));
      b.set(length, b.add(b.get(length), 1));
    });
    b.set(record, b.call("log_reserve", b.shr(b.add(b.get(length), 3), 2)));
    const [index, word] = [b.variable("index", b.u32(0)), b.variable("word", b.u32(0))];
    b.loop((breakIf) => {
      const at = b.get(index);
      breakIf(b.eq(at, b.get(length)));
      b.set(word, b.call("log_byte", b.get(record), at, b.get(word), loadByte(b, text, at)));
      b.set(index, b.add(at, 1));
    });
  });
  return b.get(record);
}

function logMessage(b: Builder, format: Value, values: Value[]): Value {
  const record = b.call("log_message", format, values.length);
  for (const [index, value] of values.entries()) b.call("log_argument", record, index, b.zext(value));
  return record;
}

function print(context: Lowering, record: Value): void {
  const { b } = context;
  b.when(b.not(b.call("log_print", record)), () =>
    context.fault("log-overflow", "printf has filled the launch's log; print less, or raise logBytes"),
  );
}

function printLiteral(context: Lowering, format: Literal, list: Value): Value {
  const { b } = context;
  const values = printfArguments(format.bytes).map(({ kind, offset }) => {
    const value = b.load({ space: "generic", bytes: kind === "int32" ? 4 : 8 }, b.add(list, offset));
    return kind === "string" ? logString(b, value) : value;
  });
  print(context, logMessage(b, logKnown(b, format), values));
  return b.u32(values.length);
}

/** Reads the format as the kernel runs, to learn which arguments there are. */
function printVariable(context: Lowering, format: Value, list: Value): Value {
  const { b } = context;
  const record = b.call("log_message", logString(b, format), MAX_ARGUMENTS);
  const [index, state, end, count] = ["index", "state", "end", "count"].map((name) => b.variable(name, b.u32(0)));
  b.loop((breakIf) => {
    const character = loadByte(b, format, b.get(index));
    breakIf(b.eq(character, 0));
    b.set(index, b.add(b.get(index), 1));
    b.set(state, b.call("printf_scan", b.get(state), character));
    const found = b.shr(b.get(state), 2);
    b.when(b.ne(found, Found.nothing), () => {
      b.when(b.eq(b.get(count), MAX_ARGUMENTS), () =>
        context.fault("log-overflow", `printf takes at most ${MAX_ARGUMENTS} arguments; split the call`),
      );
      const value = b.variable("argument", b.u64(0));
      const take = (bytes: number): void => {
        const offset = b.and(b.add(b.get(end), bytes - 1), -bytes);
        b.set(end, b.add(offset, bytes));
        b.set(value, b.zext(b.load({ space: "generic", bytes }, b.add(list, b.zext(offset)))));
      };
      b.when(
        b.eq(found, Found.word),
        () => take(4),
        () => take(8),
      );
      b.when(b.eq(found, Found.string), () => b.set(value, b.zext(logString(b, b.get(value)))));
      b.call("log_argument", record, b.get(count), b.get(value));
      b.set(count, b.add(b.get(count), 1));
    });
  });
  print(context, record);
  return b.get(count);
}

/** Gives the number of arguments, or -1 for a null format, as CUDA does. */
export const lowerPrintf: LowerExternal = (context, [format, list], call) => {
  const { b } = context;
  const literal = literalArgument(context.module, call, 0);
  if (literal) return printLiteral(context, literal, list);
  const result = b.variable("printed", b.u32(-1));
  b.when(b.ne(format, 0), () => b.set(result, printVariable(context, format, list)));
  return b.get(result);
};

const assertionText = (...[file, line, fn, condition]: (string | number)[]): string =>
  `${file}:${line}: ${fn}: Assertion \`${condition}\` failed.`;

export const lowerAssertFail: LowerExternal = (context, args, call) => {
  const { b } = context;
  const literals = [1, 3, 0].map((index) => literalArgument(context.module, call, index));
  const [file, fn, condition] = literals.map((literal) => literal && new TextDecoder().decode(literal.bytes));
  const line = numberOf(args[2]);
  if (file !== undefined && line !== undefined && fn !== undefined && condition !== undefined) {
    context.fault("assert", assertionText(file, line, fn, condition));
    return undefined;
  }
  const texts = [args[1], args[3], args[0]].map((text, at) => {
    const literal = literals[at];
    return literal ? logKnown(b, literal) : logString(b, text);
  });
  const format = logKnown(b, {
    id: "assert",
    bytes: new TextEncoder().encode(assertionText("%s", "%u", "%s", "%s")),
  });
  const record = logMessage(b, format, [texts[0], args[2], texts[1], texts[2]]);
  b.when(b.eq(record, 0), () =>
    context.fault("log-overflow", "an assertion failed, and the log had no room for its text; raise logBytes"),
  );
  b.call("set_fault_detail", record);
  context.fault("assert", "an assertion failed");
  return undefined;
};
