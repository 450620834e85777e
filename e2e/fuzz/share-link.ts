import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { projectSchema } from "../../demo/workbench/project/schema.ts";
import { decodeProject } from "../../demo/workbench/project/share.ts";
import { projectRoot } from "../../scripts/entry-points.ts";
import type { Reader } from "./fuzzer.ts";

const linkTo = (json: Uint8Array): string =>
  `${Buffer.from(json).includes('"files"') ? 2 : 1}.${deflateSync(json).toString("base64url")}`;

function projectsAsJson(): Uint8Array[] {
  const [cuda, ptx] = ["cu", "ptx"].map((ending) =>
    readFileSync(`${projectRoot}e2e/playground/kernels/saxpy.${ending}`, "utf8"),
  );
  const launch = '{"launches": []}';
  const files = [
    { name: "main.cu", text: cuda },
    { name: "data/x.bin", base64: "AAEC/w==" },
  ];
  const projects = [
    { cuda, ptx, launch },
    { name: "SAXPY", files, launch, args: "1", stdin: "", flags: "-DN=1", lesson: "race" },
  ];
  return projects.map((project) => Buffer.from(JSON.stringify(project)));
}

/** Mutated links seldom pass their checksum, so half of the inputs are mutated JSON, which is then packed soundly. */
export const shareLink: Reader = {
  seeds: () => projectsAsJson().flatMap((json) => [json, Buffer.from(linkTo(json))]),
  words: ["1.", "2.", "3.", "01.", "=", "%3D", "-", "_", "cuda", "ptx", "text", "../", "true", "[]", "{}", "\\ud800"],
  async read(input) {
    const text = new TextDecoder().decode(input);
    projectSchema.parse(await decodeProject(text.includes('"') ? linkTo(input) : text));
  },
};
