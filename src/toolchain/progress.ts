import type { CompilerProgress } from "../cuda/types.ts";

/** Steps that every build has. They pass too quickly to belong in a log. */
const EVERYDAY_STEP = /^(Precompiling|Compiling|Linking)/;

/**
 * Runs `work`, and shows its progress on standard error: on a terminal as one line that is gone at the end, and
 * elsewhere as a line for each long step.
 */
export async function showingProgress<T>(
  work: (onProgress: (progress: CompilerProgress) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  const clearLine = "\r\x1b[K";
  const logged = new Set<string>();
  try {
    return await work(({ step, done, total }) => {
      if (stderr.isTTY) stderr.write(`${clearLine}${step}${total > 1 ? `: ${Math.floor((100 * done) / total)}%` : ""}`);
      else if (!logged.has(step) && !EVERYDAY_STEP.test(step)) stderr.write(`${step}\n`);
      logged.add(step);
    });
  } finally {
    if (stderr.isTTY && logged.size > 0) stderr.write(clearLine);
  }
}
