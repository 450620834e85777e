/** Bytes that outlive the page, where the browser allows it. Losing them costs only time, so no failure is reported. */
export class Store {
  readonly #name: string;
  readonly #capacity: number;

  /** Past `capacity` entries, the oldest go. */
  constructor(name: string, capacity: number) {
    this.#name = `warploom-${name}`;
    this.#capacity = capacity;
  }

  async get(key: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
    try {
      const response = await (await caches.open(this.#name)).match(await urlOf(key));
      return response && new Uint8Array(await response.arrayBuffer());
    } catch {
      return undefined;
    }
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    try {
      const cache = await caches.open(this.#name);
      await cache.put(await urlOf(key), new Response(bytes as Uint8Array<ArrayBuffer>));
      for (const old of (await cache.keys()).slice(0, -this.#capacity)) await cache.delete(old);
    } catch {}
  }
}

/** A cache takes only URLs as keys. Nothing is fetched from this one. */
async function urlOf(key: string): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key));
  return new URL(`/warploom-cache/${new BigUint64Array(hash).join("-")}`, location.origin).href;
}
