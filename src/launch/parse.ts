import * as z from "zod";
import { decodeBase64 } from "./arrays.ts";
import { type LaunchFile, own, type Results } from "./format.ts";
import { JsonDocument, type Path, type Problem } from "./json.ts";
import { brokenRules } from "./rules.ts";
import { createSchemas } from "./schema.ts";

let schemas: ReturnType<typeof createSchemas> | undefined;

function describe(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_value") return `must be one of ${issue.values.join(", ")}`;
  if (issue.code === "too_small" && issue.origin === "number") return `must be at least ${issue.minimum}`;
  if (issue.code === "too_small" && issue.origin === "string") return "must not be empty";
  if (issue.code === "too_big" && issue.origin !== "array") return `must be at most ${issue.maximum}`;
  if (issue.code !== "invalid_type") return undefined;
  const nouns: Record<string, string> = {
    int: "an integer",
    array: "a list",
    object: "an object",
    record: "an object",
  };
  return `must be ${nouns[issue.expected] ?? `a ${issue.expected}`}`;
}

function shapeProblems(schema: z.ZodType, value: unknown, at: Path = []): Problem[] {
  let issues: z.core.$ZodIssue[];
  try {
    issues = schema.safeParse(value, { error: describe, jitless: true }).error?.issues ?? [];
  } catch (error) {
    // Zod passes its issues as arguments, and overflows the stack at some hundred thousand.
    if (!(error instanceof RangeError)) throw error;
    return [{ path: at, message: "has too many mistakes to list; shorten its lists to see the first" }];
  }
  return issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => ({ path: [...at, ...issue.path, key], message: "is not a known key" }))
      : { path: [...at, ...issue.path], message: issue.message },
  );
}

/** Zod passes over a record's `__proto__` key, which here is a name like any other. */
function protoProblems(
  schema: z.ZodType,
  record: Readonly<Record<string, unknown>> | undefined,
  key: string,
): Problem[] {
  const value = own(record, "__proto__");
  return value === undefined ? [] : shapeProblems(schema, value, [key, "__proto__"]);
}

function check(document: JsonDocument, problems: Iterable<Problem>): void {
  const error = document.errorFor(problems);
  if (error) throw error;
}

/** Reads and checks a launch file. A `LaunchFileError` lists what is wrong, under the given file name. */
export function parseLaunchFile(source: string | Uint8Array, name = "launch file"): LaunchFile {
  schemas ??= createSchemas();
  const document = new JsonDocument(source, name);
  const file = document.value as LaunchFile;
  check(document, shapeProblems(schemas.launchFile, file));
  check(document, [
    ...protoProblems(schemas.array, file.buffers, "buffers"),
    ...protoProblems(schemas.array, file.symbols, "symbols"),
    ...protoProblems(schemas.tolerance, file.check, "check"),
  ]);
  check(document, brokenRules(file));
  return file;
}

/** Reads an `expected.json`. */
export function parseResults(source: string | Uint8Array, name = "expected.json"): Results {
  const document = new JsonDocument(source, name);
  const schema = z.object({ buffers: z.record(z.string(), z.string()).optional(), stdout: z.string().optional() });
  const value = document.value as z.infer<typeof schema>;
  check(document, shapeProblems(schema, value));
  check(document, protoProblems(z.string(), value.buffers, "buffers"));
  const buffers = Object.entries(value.buffers ?? {}).map(
    ([buffer, text]) => [buffer, decodeBase64(text, `${name}: buffers.${buffer}`)] as const,
  );
  return { buffers: new Map(buffers), stdout: value.stdout ?? "" };
}
