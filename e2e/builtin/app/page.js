import { createCudaCompiler } from "warploom/cuda";
import { runProgram } from "warploom/program";
import builtUrl from "./squares.cu?program";
import source from "./squares.cu?raw";

const steps = new Set();
const onProgress = ({ step }) => steps.add(step);
let loading;
const compiler = () => (loading ??= createCudaCompiler({ onProgress }));

async function run(program, options) {
  const { stdout, status } = await runProgram(program, options);
  return { stdout, status };
}

async function buildAndRun(files, buildOptions, runOptions) {
  const { program } = await (await compiler()).build(files, { ...buildOptions, onProgress });
  return run(program, runOptions);
}

const runBuilt = async () => run(await (await fetch(builtUrl)).arrayBuffer());

Object.assign(window, { app: { source, steps, createCudaCompiler, compiler, buildAndRun, runBuilt } });

// For a browser that no test can drive.
if (location.search === "?report") {
  const outcome = await buildAndRun({ "main.cu": source }).catch(String);
  await fetch(`report?${new URLSearchParams({ outcome: JSON.stringify(outcome) })}`);
}
