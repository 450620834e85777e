import { effect, signal } from "@preact/signals";
import type { Context, DeviceArray } from "warploom";
import { currentDevice, openContext } from "../app/device.ts";
import { messageOf } from "../ui/format.ts";
import { ASPECT, type Demo, type Drag, type Scene } from "./demo.ts";
import { Pace } from "./pace.ts";

export const playing = signal(!matchMedia("(prefers-reduced-motion: reduce)").matches);

export interface FrameReport {
  readonly count: number;
  /** On the device. */
  readonly ms: number;
  readonly caption: string;
  /** No further frame is on its way. */
  readonly isLast: boolean;
}

/** Scenes take a fixed step each frame, and would race on a fast display. */
const SHORTEST_FRAME_MS = 11;

const nextAnimationFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** Runs a demo on a canvas, in a context of its own, for as long as its frames differ. */
export class Player {
  readonly report = signal<FrameReport | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);
  scene: Scene | undefined;
  /** When the last frame was enqueued. */
  enqueuedAt = 0;
  readonly #stopped = new AbortController();
  readonly #demo: Demo;
  readonly #detail: number;
  readonly #onAdvice: (change: -1 | 1) => void;
  #isDirty = true;
  #wake = (): void => {};

  constructor(demo: Demo, detail: number, onAdvice: (change: -1 | 1) => void) {
    this.#demo = demo;
    this.#detail = detail;
    this.#onAdvice = onAdvice;
  }

  async run(canvas: HTMLCanvasElement): Promise<void> {
    const { signal: stopped } = this.#stopped;
    const width = this.#demo.widths[this.#detail];
    const height = width / (this.#demo.aspect ?? ASPECT);
    Object.assign(canvas, { width, height });
    const unwatch = effect(() => {
      for (const state of [playing, ...this.#demo.controls.map((control) => control.state)]) state.value;
      this.redraw();
    });
    let context: Context | undefined;
    stopped.addEventListener("abort", () => context?.dispose());
    try {
      context = await openContext(this.#demo.contextOptions ?? {});
      const module = await context.loadModule({ ptx: this.#demo.ptx, file: `${this.#demo.id}.ptx` });
      await this.#demo.prepare?.();
      stopped.throwIfAborted();
      const pixels = context.allocate(Uint32Array, width * height, { label: "pixels" });
      this.scene = this.#demo.start({ context, module, detail: this.#detail, pixels, width, height });
      await this.#loop(context, this.scene, pixels, canvas);
    } catch (error) {
      if (!stopped.aborted) this.failure.value = messageOf(error);
    } finally {
      unwatch();
      context?.dispose();
    }
  }

  redraw(): void {
    this.#isDirty = true;
    this.#wake();
  }

  drag(drag: Drag): void {
    this.scene?.drag(drag);
    this.redraw();
  }

  stop(): void {
    this.#stopped.abort();
    this.#wake();
  }

  async #loop(context: Context, scene: Scene, pixels: DeviceArray, canvas: HTMLCanvasElement): Promise<void> {
    const { queue } = context;
    const { isSoftware } = currentDevice();
    const pace = new Pace(isSoftware ? 120 : 12);
    // Some browsers are slow to say that a frame is done, so a GPU is given several ahead.
    const mostInFlight = isSoftware ? 1 : 4;
    const inFlight: Promise<void>[] = [];
    // Filling this word puts a timestamp at the start of a frame.
    const mark = context.allocate(Uint32Array, 1);

    for (let count = 1; !this.#stopped.signal.aborted; count++) {
      this.enqueuedAt = performance.now();
      const first = queue.fill(mark, count);
      const outcome = scene.frame({ playing: playing.peek(), effort: pace.effort });
      const { more, caption, effort = 1 } = outcome;
      const last = queue.present(pixels, canvas);
      this.#isDirty = more;
      const reported = Promise.all([queue.finish(), outcome.reading]).then(() => {
        const ms = last.times.ended - first.times.started;
        this.report.value = { count, ms, caption, isLast: !more && !this.#isDirty };
        // The first frame waits for the kernels to compile.
        const advice = count > 1 ? pace.record(ms, effort) : 0;
        if (advice !== 0 && !outcome.keepsDetail) this.#onAdvice(advice);
      });
      reported.catch(() => {});
      inFlight.push(reported);
      while (inFlight.length >= (count > 1 && more ? mostInFlight : 1)) await inFlight.shift();
      if (!this.#isDirty && !this.#stopped.signal.aborted) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
      do await nextAnimationFrame();
      while (performance.now() - this.enqueuedAt < SHORTEST_FRAME_MS);
    }
  }
}
