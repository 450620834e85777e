import { CompileError, type Diagnostic, type Span } from "../../ptx/diagnostics.ts";
import { placesOf, subprogramOf } from "../debug/nodes.ts";
import type { MetadataNode } from "../ir.ts";
import { locating, Refusal } from "../refusal.ts";

/** Points at the user's own line, rather than into a header that it inlined. With no line table, points at the IR. */
function diagnosticOf(
  { code, message, notes, place }: Refusal,
  sourceFile: string | undefined,
  irFile: string,
): Diagnostic {
  const exact = placesOf(place?.location);
  const places = exact.length > 0 ? exact : placesOf(subprogramOf(place?.location));
  const own = places.find(({ file }) => file === sourceFile) ?? places.at(-1);
  if (!own)
    return { code, message, notes, file: irFile, span: place?.span ?? { start: 0, end: 0, line: 1, column: 1 } };
  const [{ file, line }] = places;
  const inlined = own === places[0] ? [] : [`it is in code that was inlined from ${file}:${line}`];
  const span = { start: 0, end: 0, line: own.line, column: own.column || 1 };
  return { code, message, notes: [...inlined, ...notes], file: own.file, span };
}

const MAX_ERRORS = 50;

/** Lets each function and variable fail alone, so that their errors are reported together. */
export class Refusals {
  private readonly found: Refusal[] = [];

  attempt(span: Span, location: MetadataNode | undefined, lower: () => string): string {
    try {
      return locating(span, location, lower);
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      this.found.push(thrown);
      return "";
    }
  }

  throwAny(sourceFile: string | undefined, irFile: string): void {
    const diagnostics = this.found.map((refusal) => diagnosticOf(refusal, sourceFile, irFile));
    const distinct = new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic]));
    if (distinct.size > 0) throw new CompileError([...distinct.values()].slice(0, MAX_ERRORS));
  }
}
