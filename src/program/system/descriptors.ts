import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import type { Blocking, Channel } from "../channel.ts";

/** A line of output costs the other thread about as much as this many launches. */
const OUTPUT_COST = 16;

/** Sends output at once, so that it shows even if the program then never waits again. */
function* emit(channel: Channel, descriptor: 1 | 2, bytes: Uint8Array): Blocking {
  channel.owe(OUTPUT_COST);
  yield* channel.send("output", descriptor, channel.moving(bytes));
  channel.flush();
}

export const note = (channel: Channel, text: string): Blocking =>
  emit(channel, 2, new TextEncoder().encode(`warploom: ${text}\n`));

/** Standard input, output or error. Its bytes go through the channel. */
class StandardStream extends Fd {
  override fd_fdstat_get(): ReturnType<Fd["fd_fdstat_get"]> {
    return { ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_UNKNOWN, 0) };
  }

  override fd_filestat_get(): ReturnType<Fd["fd_filestat_get"]> {
    return { ret: 0, filestat: new wasi.Filestat(0n, wasi.FILETYPE_UNKNOWN, 0n) };
  }

  override fd_seek(): ReturnType<Fd["fd_seek"]> {
    return { ret: wasi.ERRNO_SPIPE, offset: 0n };
  }
}

/** A program's file descriptors. As in POSIX, and unlike in WASI, several may share a file, and free numbers are reused. */
export class Descriptors {
  readonly stdin = new StandardStream();
  readonly #stdout = new StandardStream();
  readonly #stderr = new StandardStream();
  readonly #channel: Channel;
  /** By number. The WASI library works on this same array. */
  readonly files: (Fd | undefined)[];

  constructor(channel: Channel, root: Fd) {
    this.#channel = channel;
    this.files = [this.stdin, this.#stdout, this.#stderr, root];
  }

  /** Gives the file the lowest free number. */
  add(file: Fd | undefined): number {
    const free = this.files.findIndex((each) => !each);
    if (free < 0) return this.files.push(file) - 1;
    this.files[free] = file;
    return free;
  }

  /** Makes `to`, or else a free number, share the file of `from`. Returns that number, or an error negated. */
  duplicate(from: number, to: number): number {
    const file = this.files[from];
    if (!file) return -wasi.ERRNO_BADF;
    if (to < 0) return this.add(file);
    if (to !== from) this.close(to);
    this.files[to] = file;
    return to;
  }

  close(descriptor: number): number {
    const file = this.files[descriptor];
    if (!file) return wasi.ERRNO_BADF;
    this.files[descriptor] = undefined;
    return this.files.includes(file) ? 0 : file.fd_close();
  }

  *write(descriptor: number, data: Uint8Array, offset?: bigint): Blocking<ReturnType<Fd["fd_write"]>> {
    const file = this.files[descriptor];
    if (!file) return { ret: wasi.ERRNO_BADF, nwritten: 0 };
    if (file !== this.#stdout && file !== this.#stderr)
      return offset === undefined ? file.fd_write(data) : file.fd_pwrite(data, offset);
    // Sending the bytes empties their buffer.
    const nwritten = data.length;
    if (nwritten > 0) yield* emit(this.#channel, file === this.#stdout ? 1 : 2, data);
    return { ret: 0, nwritten };
  }
}
