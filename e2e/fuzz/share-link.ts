import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { decodeProject } from "../../demo/workbench/share.ts";
import { projectRoot } from "../../scripts/entry-points.ts";
import type { Reader } from "./fuzzer.ts";

const linkTo = (json: Uint8Array): string => `1.${deflateSync(json).toString("base64url")}`;

function projectJson(name: string): Uint8Array {
  const [cuda, ptx] = ["cu", "ptx"].map((ending) =>
    readFileSync(`${projectRoot}demo/workbench/examples/${name}.${ending}`, "utf8"),
  );
  return Buffer.from(JSON.stringify({ cuda, ptx, launch: '{"launches": []}' }));
}

/** Mutated links seldom pass their checksum, so half of the inputs are mutated JSON, which is then packed soundly. */
export const shareLink: Reader = {
  seeds: () => ["saxpy", "race"].map(projectJson).flatMap((json) => [json, Buffer.from(linkTo(json))]),
  words: ["1.", "2.", "0.", "01.", "=", "%3D", "-", "_", "cuda", "ptx", "launch", "true", "[]", "{}", "\\ud800"],
  async read(input) {
    const text = new TextDecoder().decode(input);
    const project = await decodeProject(text.includes('"') ? linkTo(input) : text);
    if (Object.values(project).some((part) => typeof part !== "string")) throw new Error("a part is not text");
  },
};
