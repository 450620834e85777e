/** The part of the corpus that is published with the site. Only its addresses are in the page's code. */
const urls = import.meta.glob<string>(
  "../../e2e/corpus/{programs,isa,producers,pitfalls,regressions,faults}/*/{case.json,expected.json,{nvcc,module,triton,numba}.ptx}",
  { query: "?url&no-inline", import: "default", eager: true },
);

export interface TestCase {
  /** Its folder in the corpus, such as `programs/warp-scan`. */
  readonly name: string;
  readonly group: string;
  readonly urls: { readonly launch: string; readonly expected: string; readonly ptx: string };
}

/** In running order: what is likeliest to lose a device comes last. */
const groups: readonly [title: string, names: RegExp][] = [
  ["Everyday kernels", /^programs\/basic-|^producers\//],
  ["Memory", /^programs\/memory-/],
  ["Warps", /^programs\/warp-/],
  ["Numbers", /^programs\/number-/],
  ["Instructions", /^isa\//],
  ["Libraries", /^programs\/library-/],
  ["Control flow", /^programs\/control-/],
  ["Hard cases", /./],
];

function caseAt(ptxPath: string): TestCase {
  const folder = ptxPath.slice(0, ptxPath.lastIndexOf("/"));
  const name = folder.split("/").slice(-2).join("/");
  const [launch, expected, ptx] = [`${folder}/case.json`, `${folder}/expected.json`, ptxPath].map(
    (path) => new URL(urls[path], document.baseURI).href,
  );
  return { name, group: groups.find(([, names]) => names.test(name))?.[0] ?? "", urls: { launch, expected, ptx } };
}

/** The cases whose names contain one of the comma-separated filters. */
export function findCases(filters: string): TestCase[] {
  const all = Object.keys(urls)
    .filter((path) => path.endsWith(".ptx"))
    .map(caseAt)
    .filter(({ name }) => filters.split(",").some((filter) => name.includes(filter)));
  return groups.flatMap(([title]) => all.filter(({ group }) => group === title));
}
