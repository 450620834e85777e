/** Turns a project into something that can run. */
import { CudaCompileError, type CudaCompiler, type Task } from "warploom/cuda";
import { messageOf } from "../../ui/format.ts";
import { fromCudaDiagnostic, type Problem } from "../problems.ts";
import { isPtx, kindOf, type Project, splitWords, textOf } from "../project/project.ts";

export interface PtxModule {
  /** The project's own file, or the name of a source with `.ptx` after it. */
  readonly file: string;
  readonly ptx: string;
}

export interface Build {
  readonly project: Project;
  readonly isDebug: boolean;
  readonly hasFailed: boolean;
  /** Absent where there is no `main`. */
  readonly program?: Uint8Array;
  readonly modules: readonly PtxModule[];
  readonly problems: readonly Problem[];
  /** All that the compiler printed. */
  readonly log: string;
}

export interface BuildRequest extends Task {
  readonly debug?: boolean;
  /** Called only if there is CUDA to compile. */
  readonly compiler: () => Promise<CudaCompiler>;
}

async function compileCuda(project: Project, { compiler: load, ...task }: BuildRequest) {
  const files = Object.fromEntries(project.files.map(({ name, content }) => [name, content]));
  const options = { ...task, flags: splitWords(project.flags) };
  const compiler = await load();
  if (kindOf(project) === "program") return compiler.build(files, options);
  const sources = project.files.filter(({ name }) => name.endsWith(".cu"));
  const compiled = await Promise.all(
    sources.map((source) => compiler.compile(textOf(source), { ...options, file: source.name, headers: files })),
  );
  return {
    program: undefined,
    modules: compiled.map(({ ptx }, index) => ({ file: sources[index].name, ptx })),
    warnings: compiled.map(({ warnings }) => warnings).join(""),
    diagnostics: compiled.flatMap(({ diagnostics }) => diagnostics),
  };
}

/** Never rejects: what went wrong is among the build's problems. */
export async function buildProject(project: Project, request: BuildRequest): Promise<Build> {
  const nothing = { project, isDebug: request.debug ?? false, hasFailed: false, modules: [], problems: [], log: "" };
  const given = project.files.filter(({ name }) => isPtx(name));
  if (given.length > 0) return { ...nothing, modules: given.map((file) => ({ file: file.name, ptx: textOf(file) })) };
  try {
    const { program, modules, warnings, diagnostics } = await compileCuda(project, request);
    const unplaced = warnings.match(/(?<=^warning: ).*/gm) ?? [];
    return {
      ...nothing,
      program,
      modules: modules.map(({ file, ptx }) => ({ file: `${file}.ptx`, ptx })),
      problems: [
        ...[...new Set(unplaced)].map((message): Problem => ({ message, severity: "warning", places: [] })),
        ...diagnostics.map((diagnostic) => fromCudaDiagnostic(project, diagnostic)),
      ],
      log: warnings,
    };
  } catch (error) {
    const diagnostics = error instanceof CudaCompileError ? error.diagnostics : [];
    const problems = diagnostics.map((diagnostic) => fromCudaDiagnostic(project, diagnostic));
    if (problems.some(({ severity }) => severity === "error"))
      return { ...nothing, hasFailed: true, problems, log: messageOf(error) };
    return {
      ...nothing,
      hasFailed: true,
      problems: [...problems, { message: messageOf(error), severity: "error", places: [] }],
    };
  }
}
