/** The text of a module with one kernel, whose body now runs `times` times over, each copy in a scope of its own. */
export function lengthen(ptx: string, times: number): string {
  const open = ptx.indexOf("{", ptx.indexOf(".entry"));
  const close = ptx.lastIndexOf("}");
  const shared = /^\s*\.shared .*$/gm;
  const body = ptx.slice(open + 1, close);
  // A barrier and a moved thread index keep the copies from being merged into one.
  const copy = (index: number): string =>
    body
      .replace(shared, "")
      .replace(/\bret;/g, "bra NEXT_COPY;")
      .replace(/mov\.u32\s+(%\w+), %ctaid\.x;/g, `$& add.u32 $1, $1, ${index};`);
  const copies = Array.from({ length: times }, (_, index) => `{${copy(index)}\nNEXT_COPY: bar.sync 0;\n}`);
  return `${ptx.slice(0, open + 1)}\n${body.match(shared)?.join("\n") ?? ""}\n${copies.join("\n")}\nret;\n}\n`;
}
