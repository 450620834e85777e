/** Storage may be full or forbidden, and the page works without it. */
export function recall(area: "localStorage" | "sessionStorage", key: string): string | undefined {
  try {
    return globalThis[area].getItem(`warploom.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: "localStorage" | "sessionStorage", key: string, value: string): void {
  try {
    globalThis[area].setItem(`warploom.${key}`, value);
  } catch {}
}
