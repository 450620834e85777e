// Compares the built package's declarations with the reports in api/. With --update, rewrites the reports.
import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { CompilerState, Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const update = process.argv.includes("--update");
const entries = Object.entries(JSON.parse(readFileSync("package.json", "utf8")).exports)
  .filter(([, target]) => target.default)
  .map(([subpath, { types }]) => ({ name: `warploom${subpath.slice(1).replace("/", "-")}`, types: resolve(types) }));

const compilerOptions = {
  target: "ES2022",
  module: "ESNext",
  moduleResolution: "Bundler",
  lib: ["ES2023", "ESNext.Disposable", "DOM"],
  types: ["@webgpu/types"],
  skipLibCheck: true,
};

/** @param {{ name: string, types: string }} entry */
function configFor({ name, types }) {
  return ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: types,
      compiler: { overrideTsconfig: { compilerOptions } },
      newlineKind: "lf",
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: resolve("api"),
        reportTempFolder: resolve(".cache/api"),
        // warploom/node repeats all of warploom, whose report has the types that are reachable but not exported.
        includeForgottenExports: name !== "warploom-node",
      },
    },
  });
}

mkdirSync("api", { recursive: true });
const additionalEntryPoints = entries.map(({ types }) => types);
const compilerState = CompilerState.create(configFor(entries[0]), { additionalEntryPoints });
for (const entry of entries) {
  const { apiReportChanged } = Extractor.invoke(configFor(entry), {
    compilerState,
    localBuild: update,
    messageCallback(message) {
      message.handled = true;
    },
  });
  if (apiReportChanged && !update) {
    console.error(
      `The public API differs from api/${entry.name}.api.md. If that is meant, run \`npm run api:update\`.`,
    );
    process.exitCode = 1;
  }
}
