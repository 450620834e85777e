import { execFile } from "node:child_process";
import { basename, join } from "node:path";
import { packageFolder } from "./package-folder.ts";

export interface Compiler {
  readonly kind: "nvcc" | "clang";
  readonly command: string;
}

export interface Outcome {
  readonly ok: boolean;
  /** Standard output, then standard error. */
  readonly text: string;
}

const TIME_LIMIT_MS = 300_000;

/** Runs a program without a shell, so that no name is ever interpreted. */
export function execute(command: string, args: readonly string[]): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile(command, args, { timeout: TIME_LIMIT_MS, maxBuffer: 2 ** 26 }, (error, stdout, stderr) => {
      resolve({ ok: !error, text: stdout + stderr || (error?.message ?? "") });
    });
  });
}

// Apple's clang cannot target NVPTX, and Homebrew keeps its LLVM off PATH.
const clangs = [
  "clang++",
  ...Array.from({ length: 11 }, (_, age) => `clang++-${24 - age}`),
  "/opt/homebrew/opt/llvm/bin/clang++",
  "/usr/local/opt/llvm/bin/clang++",
];

async function identify(command: string): Promise<Compiler | undefined> {
  const kind = basename(command).includes("nvcc") ? "nvcc" : "clang";
  const { ok, text } = await execute(command, [kind === "nvcc" ? "--version" : "--print-targets"]);
  return ok && (kind === "nvcc" || text.includes("nvptx64")) ? { kind, command } : undefined;
}

/** The native compiler asked for (`nvcc`, `clang` or a path; by default WARPLOOM_CUDA_COMPILER), else nvcc, else clang. */
export async function findCompiler(wanted = process.env.WARPLOOM_CUDA_COMPILER): Promise<Compiler | undefined> {
  for (const command of !wanted ? ["nvcc", ...clangs] : wanted === "clang" ? clangs : [wanted]) {
    const compiler = await identify(command);
    if (compiler) return compiler;
  }
  return undefined;
}

/** The package's `include/` folder. */
export function includeFolder(): string {
  return join(packageFolder(), "include");
}
