/** Device code is linked when a program starts. What would be missing then is found here, while it is being built. */
import type { PtxFunction, PtxModule, Variable } from "../ptx/ast.ts";
import { cppSignature } from "../ptx/demangle.ts";
import { reachFrom } from "../ptx/reach.ts";
import type { CudaDiagnostic } from "./errors.ts";

export interface DeviceObject {
  readonly file: string;
  readonly module: PtxModule;
}

type Named = PtxFunction | Variable;

const isDefined = (named: Named): boolean =>
  named.kind === "function" ? named.body !== undefined : named.linkage !== "extern" || named.space === "shared";

/** The runtime supplies functions with C's names, and `new` and `delete`. The variables are the compiler's own. */
const isUsers = ({ kind, name }: Named): boolean =>
  kind === "function" ? /^_Z(?!n[wa]|d[la])/.test(name) : !/^(__|_ZT|(thread|block|grid)(Idx|Dim)$)/.test(name);

function undefinedSymbol(named: Named, users: Iterable<PtxFunction>, { file, module }: DeviceObject): CudaDiagnostic {
  const use = [...users]
    .flatMap(({ body }) => body?.statements ?? [])
    .find(({ span }) =>
      module.text
        .slice(span.start, span.end)
        .split(/[^\w$]/)
        .includes(named.name),
    );
  return {
    file: use?.source?.file ?? file,
    line: use?.source?.line || 1,
    column: use?.source?.column || 1,
    severity: "error",
    message: `undefined device ${named.kind} ${cppSignature(named.name)}: add the source file that defines it`,
  };
}

/** An error for each function and variable that a kernel can reach and that no file defines. */
export function undefinedDeviceSymbols(objects: readonly DeviceObject[]): CudaDiagnostic[] {
  const definitions = new Map<string, { named: Named; object: DeviceObject }>();
  const roots = new Map<PtxFunction, DeviceObject>();
  for (const object of objects) {
    for (const named of [...object.module.variables, ...object.module.functions.values()].filter(isDefined)) {
      if (named.linkage !== "internal") definitions.set(named.name, { named, object });
      if (named.kind === "function" && named.isKernel) roots.set(named, object);
    }
  }
  const errors = new Map<string, CudaDiagnostic>();
  // A function that another file defines joins the roots, and the loop reaches it too.
  for (const [root, object] of roots) {
    const { functions, variables } = reachFrom(object.module, root);
    for (const named of [...functions, ...variables].filter((named) => !isDefined(named))) {
      const definition = definitions.get(named.name);
      if (definition?.named.kind === "function") roots.set(definition.named, definition.object);
      if (definition || !isUsers(named) || errors.has(named.name)) continue;
      errors.set(named.name, undefinedSymbol(named, functions, object));
    }
  }
  return [...errors.values()];
}
