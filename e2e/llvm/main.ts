import { Command } from "commander";
import { disagreements } from "./compare.ts";

const { seed, files, kernels, compiler } = new Command("npm run differential:cuda --")
  .description(
    "Compares the built-in compiler with its own debug build and with another compiler, on generated kernels.",
  )
  .option("--seed <n>", "the first file's seed", Number, 1)
  .option("--files <n>", "how many files", Number, 10)
  .option("--kernels <n>", "kernels in a file", Number, 10)
  .option("--compiler <name>", "the other compiler", "nvcc")
  .parse()
  .opts();

let failed = 0;
for (let each = seed; each < seed + files; each++) {
  const found = await disagreements(each, kernels, [{ compiler: "builtin", flags: ["-G"] }, { compiler }]).catch(
    (error: Error) => [`seed ${each}: ${error.message}`],
  );
  for (const line of found) console.log(line);
  failed += Number(found.length > 0);
}
console.log(`${files - failed} of ${files} files agreed, with ${kernels} kernels each`);
process.exitCode = Number(failed > 0);
