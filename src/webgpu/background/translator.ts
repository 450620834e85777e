import { buildShader } from "../../compiler/build-shader.ts";
import type { CompileOptions, Shader, Variant } from "../../compiler/plan.ts";
import type { Target } from "../../compiler/target.ts";
import type { PtxModule } from "../../ptx/ast.ts";
import type { PtxCode } from "../../runtime/backend.ts";
import { startThread, type Thread, type WorkerScript } from "../../runtime/threads.ts";
import type { TranslationReply, TranslationRequest } from "./protocol.ts";

const script: WorkerScript = {
  inPage: () => new Worker(new URL("./translation-worker.ts", import.meta.url), { type: "module" }),
  inNode: ({ Worker }) =>
    new Worker(new URL("./translation-worker.ts", import.meta.url), { type: "module", execArgv: [] } as object),
};

/** A worker with nothing to do for this long is ended, and its copies of modules go with it. */
const IDLE_MS = 10_000;

/** Translates kernels in a worker or, where none can be started, on this thread. */
export class Translator {
  #thread: Thread<TranslationRequest> | undefined;
  #canUseWorker = true;
  #isDisposed = false;
  #isAwaited = false;
  /** Of the modules that the worker has. */
  #moduleIds = new WeakMap<PtxModule, number>();
  #nextModuleId = 0;
  /** Oldest first. They get nothing if the worker ends. */
  readonly #waiting: ((reply?: TranslationReply) => void)[] = [];
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly target: Target) {}

  async translate({ module, entry }: PtxCode, variant: Variant, options: CompileOptions): Promise<Shader> {
    const reply = await this.#ask(module, { kernel: entry.name, target: this.target, variant, options });
    if (reply && "shader" in reply) return reply.shader;
    if (reply) throw new Error(reply.error);
    if (this.#isDisposed) throw new Error("the context has been disposed");
    return buildShader(module, entry, this.target, variant, options);
  }

  /** Node waits for the worker only while the application does. */
  keepAlive(isAwaited: boolean): void {
    this.#isAwaited = isAwaited;
    this.#thread?.keepAlive(isAwaited);
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#giveUpWorker();
  }

  async #ask(
    module: PtxModule,
    request: Omit<TranslationRequest, "module" | "moduleId">,
  ): Promise<TranslationReply | undefined> {
    if (!this.#canUseWorker) return undefined;
    this.#thread ??= startThread(
      script,
      (reply: TranslationReply) => this.#receive(reply),
      () => this.#giveUpWorker(),
    );
    if (!this.#thread) return undefined;
    this.#thread.keepAlive(this.#isAwaited);
    const known = this.#moduleIds.get(module);
    const moduleId = known ?? this.#nextModuleId++;
    this.#thread.post({ ...request, moduleId, module: known === undefined ? module : undefined });
    this.#moduleIds.set(module, moduleId);
    clearTimeout(this.#idleTimer);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #receive(reply: TranslationReply): void {
    this.#waiting.shift()?.(reply);
    if (this.#waiting.length > 0) return;
    this.#idleTimer = setTimeout(() => this.#endWorker(), IDLE_MS);
    this.#idleTimer.unref?.();
  }

  #giveUpWorker(): void {
    this.#canUseWorker = false;
    this.#endWorker();
  }

  #endWorker(): void {
    clearTimeout(this.#idleTimer);
    this.#thread?.terminate();
    this.#thread = undefined;
    this.#moduleIds = new WeakMap();
    for (const answer of this.#waiting.splice(0)) answer();
  }
}
