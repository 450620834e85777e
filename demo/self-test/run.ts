import { signal } from "@preact/signals";
import type { TestCase } from "./cases.ts";
import type { Reply, Request, Setting } from "./check.ts";

/** A slow driver takes over a minute to compile the largest case. */
const PATIENCE_SECONDS = 120;

export interface Outcome {
  readonly name: string;
  readonly ms: number;
  /** None if it passed. */
  readonly problems: readonly string[];
}

/** One run of the self-test. Cases run in a worker, which is replaced when one hangs, throws or loses the device. */
export class SelfTestRun {
  /** In the order of `cases`. */
  readonly outcomes = signal<readonly Outcome[]>([]);
  readonly description = signal<readonly string[]>([]);
  /** Absent while it runs. */
  readonly ending = signal<string | undefined>(undefined);
  #worker: Worker | undefined;
  #answer: (reply: Reply) => void = () => {};

  constructor(
    readonly cases: readonly TestCase[],
    private readonly setting: Setting,
  ) {
    void this.#runAll();
  }

  get current(): TestCase | undefined {
    return this.cases[this.outcomes.value.length];
  }

  stop(): void {
    this.#end(`Stopped${this.current ? ` during ${this.current.name}` : ""}`);
    this.#answer({ error: "stopped" });
  }

  async #runAll(): Promise<void> {
    for (const testCase of this.cases) {
      if (!this.#worker) await this.#start();
      if (this.ending.value) return;
      const began = performance.now();
      const reply = await this.#ask({ ...this.setting, testCase });
      if (this.ending.value) return;
      if ("error" in reply) this.#dismiss();
      const problems = "error" in reply ? [reply.error] : reply.lines;
      this.outcomes.value = [...this.outcomes.value, { name: testCase.name, ms: performance.now() - began, problems }];
    }
    this.#end("Finished");
  }

  /** A browser may withdraw a GPU that it has had to reset, and then the remaining cases would tell nothing. */
  async #start(): Promise<void> {
    this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#answer(data);
    this.#worker.onerror = ({ message }) => this.#answer({ error: message ?? "the test's code could not be loaded" });
    const reply = await this.#ask(this.setting);
    if ("error" in reply) this.#end(`The device could not be opened (${reply.error})`);
    else this.description.value = reply.lines;
  }

  #ask(request: Request): Promise<Reply> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve({ error: `no answer in ${PATIENCE_SECONDS} s` }), 1000 * PATIENCE_SECONDS);
      this.#answer = (reply) => {
        clearTimeout(timer);
        resolve(reply);
      };
      this.#worker?.postMessage(request);
    });
  }

  #dismiss(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #end(ending: string): void {
    this.ending.value ??= ending;
    this.#dismiss();
  }
}
