const PATIENCE_MS = 1000;

/** Failures that nobody has awaited. A render loop that never waits would otherwise just stop, without a word. */
export class UnhandledFailures {
  readonly #timers = new Map<unknown, ReturnType<typeof setTimeout>>();

  constructor(private readonly announce: (error: unknown) => void) {}

  add(error: unknown): void {
    if (!this.#timers.has(error))
      this.#timers.set(
        error,
        setTimeout(() => this.announce(error), PATIENCE_MS),
      );
  }

  markHandled(error: unknown): void {
    clearTimeout(this.#timers.get(error));
    this.#timers.delete(error);
  }
}
