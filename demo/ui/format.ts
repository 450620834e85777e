export const formatCount = (count: number): string => count.toLocaleString("en-US");

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : nouns}`;

export function formatTime(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms.toFixed(ms >= 100 ? 0 : ms >= 1 ? 1 : 2)} ms`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
