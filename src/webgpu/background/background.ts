import type { Target } from "../../compiler/target.ts";
import { Translator } from "./translator.ts";

/** Work that no launch waits for. */
export class Background {
  readonly translator: Translator;
  readonly #tasks = new Set<Promise<void>>();

  constructor(target: Target) {
    this.translator = new Translator(target);
  }

  /** Runs the task in a later turn of the event loop. If it fails, launches go on as they were. */
  run(task: () => Promise<void>): void {
    const done: Promise<void> = new Promise((resolve) => setTimeout(resolve))
      .then(task)
      .catch(() => {})
      .then(() => void this.#tasks.delete(done));
    this.#tasks.add(done);
  }

  async whenIdle(): Promise<void> {
    this.translator.keepAlive(true);
    while (this.#tasks.size > 0) await Promise.all(this.#tasks);
    this.translator.keepAlive(false);
  }

  stop(): void {
    this.translator.dispose();
  }
}
