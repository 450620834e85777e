import type { Translated, TranslationRequest } from "./translate.ts";

export const NOT_TRANSLATED: Translated = { kernels: [], wgsl: "", ptxLines: [], diagnostics: [] };

/** Translates PTX in a worker, so that typing never waits for the compiler. */
export class Translator {
  #worker: Worker | undefined;
  #settle: ((result: Translated | undefined) => void) | undefined;

  /** Resolves to nothing if a later request or `cancel` overtakes this one. */
  translate(request: TranslationRequest): Promise<Translated | undefined> {
    this.cancel();
    this.#worker ??= this.#spawn();
    this.#worker.postMessage(request);
    return new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  cancel(): void {
    if (this.#settle) this.#abandon(undefined);
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./translate-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => this.#finish(data);
    worker.onerror = ({ message = "it did not load" }) =>
      this.#abandon({ ...NOT_TRANSLATED, failure: `the compiler's worker failed: ${message}` });
    return worker;
  }

  #abandon(result: Translated | undefined): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(result);
  }

  #finish(result: Translated | undefined): void {
    this.#settle?.(result);
    this.#settle = undefined;
  }
}
