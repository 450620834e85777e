import { InternalError } from "../../ptx/diagnostics.ts";
import { layOutParameters } from "../../ptx/layout.ts";
import { alignUp } from "../../ptx/types.ts";
import type { Resources } from "../analysis/resources.ts";
import type { Compilation } from "../compilation.ts";
import { wordKey } from "../ir/graph.ts";
import type { Shader, ShaderWord } from "../plan.ts";

const snakeCase = (text: string): string => text.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Names each word after the parameter that it is part of. */
function nameFields(words: readonly ShaderWord[], { entry, layout }: Compilation): Map<string, string> {
  const starts = [
    ...layOutParameters(entry).offsets.map((start, index) => ({ start, name: `param${index}` })),
    ...layout.hidden.map(({ offset, role }) => ({ start: offset, name: snakeCase(role) })),
  ];
  const nameOf = (word: ShaderWord): string => {
    if (word.kind !== "argument") return snakeCase(wordKey(word));
    const { start, name } = starts.findLast((item) => item.start <= word.offset) ?? { start: 0, name: "param" };
    return word.offset === start ? name : `${name}_plus${word.offset - start}`;
  };
  return new Map(words.map((word) => [wordKey(word), nameOf(word)]));
}

/** The struct `args`: the words that the shader names, after the whole argument block if it indexes that. */
export class ArgumentStruct {
  readonly words: Shader["words"];
  readonly space: Shader["wordSpace"];
  readonly #fields: ReadonlyMap<string, string>;
  readonly #copiedBytes: number;

  constructor(compilation: Compilation, { words, arrays }: Resources) {
    const { layout, target } = compilation;
    this.#fields = nameFields(words, compilation);
    this.#copiedBytes = arrays.some(({ home }) => home === "arguments") ? alignUp(Math.max(layout.bytes, 16), 16) : 0;
    const copied = Array.from(
      { length: this.#copiedBytes / 4 },
      (_, index): ShaderWord => (4 * index < layout.bytes ? { kind: "argument", offset: 4 * index } : { kind: "zero" }),
    );
    this.words = [...copied, ...words];
    const fits = copied.length === 0 && words.length > 0 && 4 * words.length <= target.immediateBytes;
    this.space = fits ? "immediate" : "uniform";
  }

  read(word: ShaderWord): string {
    const field = this.#fields.get(wordKey(word));
    if (!field) throw new InternalError(`the word ${wordKey(word)} is not among the shader's resources`);
    return `args.${field}`;
  }

  declare(): string[] {
    if (this.words.length === 0) return [];
    const fields = [
      ...(this.#copiedBytes > 0 ? [`parameters: array<vec4u, ${this.#copiedBytes / 16}>`] : []),
      ...[...this.#fields.values()].map((name) => `${name}: u32`),
    ];
    return [
      `struct Arguments {\n${fields.map((field) => `  ${field},\n`).join("")}}`,
      `${this.space === "uniform" ? "@group(1) @binding(0) " : ""}var<${this.space}> args: Arguments;`,
    ];
  }
}
