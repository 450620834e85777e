import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { WarploomError } from "../../ptx/diagnostics.ts";

export function digest(...parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 32);
}

export function cacheFolder(): string {
  return process.env.WARPLOOM_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "warploom");
}

const HEARTBEAT_MS = 2000;
/** A lock that has not been touched for this long was left by a process that died. */
const ABANDONED_MS = 20_000;

/**
 * Runs `work` while holding a lock that other processes respect. The lock only saves repeated work: entries are
 * written under another name and renamed, so they are whole even if two processes believe that they hold it.
 */
export async function withLock<T>(path: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const lock = `${path}.lock`;
  for (;;) {
    try {
      await mkdir(join(lock, ".."), { recursive: true });
      await writeFile(lock, "", { flag: "wx" });
      break;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== "EEXIST") {
        throw new WarploomError(`cannot write ${lock}; set WARPLOOM_CACHE to a folder that can be written`, { cause });
      }
    }
    const touched = await stat(lock).catch(() => undefined);
    if (touched && Date.now() - touched.mtimeMs > ABANDONED_MS) await rm(lock, { force: true });
    await setTimeout(200);
    signal?.throwIfAborted();
  }
  const heartbeat = setInterval(() => void touch(lock), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { force: true });
  }
}

async function touch(path: string): Promise<void> {
  const now = new Date();
  await utimes(path, now, now).catch(() => {});
}

/** A folder of the cache. Entries are named after what they were made from, so any number of projects can share it. */
export class DiskCache {
  readonly #folder: string;
  readonly #capacity: number;

  /** Past `capacity` bytes, the entries that were used longest ago are removed. */
  constructor(name: string, capacity: number) {
    this.#folder = join(cacheFolder(), name);
    this.#capacity = capacity;
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const path = join(this.#folder, key);
    const bytes = await readFile(path).catch(() => undefined);
    if (!bytes) return undefined;
    await touch(path);
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    const partial = join(this.#folder, `${key}.${randomUUID()}`);
    await mkdir(this.#folder, { recursive: true });
    await writeFile(partial, bytes);
    await rename(partial, join(this.#folder, key));
    await this.#trim();
  }

  /** The entry, which is made now if no process has made it or is making it. */
  async getOrMake(key: string, make: () => Promise<Uint8Array>, signal?: AbortSignal): Promise<Uint8Array> {
    const makeOnce = async () => {
      const madeMeanwhile = await this.get(key);
      if (madeMeanwhile) return madeMeanwhile;
      const bytes = await make();
      await this.put(key, bytes);
      return bytes;
    };
    return (await this.get(key)) ?? withLock(join(this.#folder, key), makeOnce, signal);
  }

  async #trim(): Promise<void> {
    const paths = (await readdir(this.#folder)).map((name) => join(this.#folder, name));
    const entries = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path).catch(() => {}) })));
    let size = 0;
    for (const { path, stats } of entries.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))) {
      size += stats?.size ?? 0;
      if (size > this.#capacity) await rm(path, { force: true });
    }
  }
}
