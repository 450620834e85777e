import type { Value, Variable } from "../ir/ir.ts";

/** Names for the locals of `main`, after PTX's registers where that can clash with nothing in WGSL or the library. */
export class Names {
  readonly #names = new Map<Value | Variable, string>();
  readonly #counts = new Map<string, number>();

  of(item: Value | Variable): string {
    let name = this.#names.get(item);
    if (name === undefined) {
      const hint = (item.name ?? "")
        .replace(/[^A-Za-z0-9]+/g, " ")
        .trim()
        .slice(0, 32)
        .replaceAll(" ", "_");
      const base =
        /^(?:r|rd|rs|f|fd|p|h)\d+$/.test(hint) && !/^f(?:16|32|64)$/.test(hint) ? hint : hint ? `v_${hint}` : "v";
      const count = this.#counts.get(base) ?? 0;
      this.#counts.set(base, count + 1);
      name = base === "v" ? `v${count}` : count > 0 ? `${base}__${count}` : base;
      this.#names.set(item, name);
    }
    return name;
  }
}
