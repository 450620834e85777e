/** Short enough to leave a page its frames. */
const DEFAULT_SLICE_MS = 10;

/** A later task, without the delay that browsers add to nested timers. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}

/** Keeps the emulator from holding its thread for long, over one launch or a run of short ones. */
export class TimeSlices {
  #started = performance.now();

  isOver(sliceMs = DEFAULT_SLICE_MS): boolean {
    return performance.now() - this.#started >= sliceMs;
  }

  async next(): Promise<void> {
    await nextTask();
    this.#started = performance.now();
  }
}
