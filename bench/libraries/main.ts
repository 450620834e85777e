import { Command, Option } from "commander";
import { installWebGpu } from "warploom/node";
import { type Adapter, adapterEnvironment, adapters } from "../../e2e/support/adapters.ts";
import { jaxJs } from "./jax-js.ts";
import { measure, type Timing } from "./measure.ts";
import { buildNative, timeNative } from "./native.ts";
import { createOperation, type OperationName, operationNames } from "./operations.ts";
import { tensorFlow } from "./tensorflow.ts";
import { warploom } from "./warploom.ts";

const libraries = { Warploom: warploom, "jax-js": jaxJs, "TensorFlow.js": tensorFlow };

const options = new Command("npm run bench:libraries --")
  .description("Times the algorithms beside cuBLAS, cuFFT, CUB, jax-js and TensorFlow.js, in one run.")
  .addOption(new Option("--adapter <name>").choices(adapters).default("gpu"))
  .addOption(new Option("--operations <names...>").choices(operationNames).default(operationNames))
  .addOption(new Option("--libraries <names...>").choices(Object.keys(libraries)).default(Object.keys(libraries)))
  .option("--shrink <factor>", "a power of two that divides the sizes, for a software adapter", Number, 1)
  .option("--native <program>", "native.cu already built; by default nvcc builds it")
  .option("--no-native", "leave NVIDIA's libraries out, as on any other adapter")
  .parse()
  .opts<{
    adapter: Adapter;
    operations: OperationName[];
    libraries: (keyof typeof libraries)[];
    shrink: number;
    native?: string | false;
  }>();
const { adapter, operations, shrink, native } = options;

const hasNative = adapter === "gpu" && native !== false;
const nativeTimes = hasNative ? timeNative(native || buildNative(), operations, shrink) : [];
Object.assign(process.env, adapterEnvironment(adapter));
await installWebGpu();

for (const [index, name] of operations.entries()) {
  const operation = createOperation(name, shrink);
  let reference = nativeTimes[index] || undefined;
  const report = (library: string, { ms, problem = "" }: Timing): void => {
    reference ??= ms;
    const figure =
      ms && reference ? `${ms.toFixed(3).padStart(10)} ms ${(ms / reference).toFixed(2).padStart(8)}x` : "";
    console.log(`${name.padEnd(14)}${library.padEnd(16)}${figure}  ${problem}`);
    if (problem && library === "Warploom") process.exitCode = 1;
  };
  if (reference) report("NVIDIA", { ms: reference });
  for (const library of options.libraries) {
    const timing = await libraries[library](operation)
      .then((contestant) => measure(contestant, operation).finally(contestant.dispose))
      .catch((error) => ({ problem: String(error).slice(0, 200) }));
    report(library, timing);
  }
}
// The other libraries' devices would keep Node running.
process.exit();
