import { computed, signal } from "@preact/signals";

const hash = signal(location.hash);
addEventListener("hashchange", () => {
  hash.value = location.hash;
});

/** Addresses are `#/page/detail`. The fragment never reaches a server, so the site works from any static host. */
export const route = computed(() => {
  const [, page = "", ...detail] = hash.value.split("/");
  return { page, detail: detail.join("/") };
});

export function replaceRoute(next: string): void {
  history.replaceState(null, "", next);
  hash.value = next;
}
