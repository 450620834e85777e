/**
 * WASI preview 1 with 64-bit pointers and sizes. The library serves each call whose structs have neither, once its
 * pointers are located. The calls that wait, or that take lists of pointers, are written here.
 */
import { type Fd, WASI, wasi } from "@bjorn3/browser_wasi_shim";
import type { Blocking, Channel } from "../channel.ts";
import type { HostMemory } from "../host-memory.ts";
import { arrayOf, int, pointer, sizeOf, sizeT, struct } from "../structs.ts";
import { type Descriptors, note } from "./descriptors.ts";
import type { Files } from "./files.ts";

interface System {
  readonly channel: Channel;
  readonly memory: HostMemory;
  readonly files: Files;
  readonly descriptors: Descriptors;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

type Call = (...args: never[]) => Blocking<number>;

/**
 * The parameters of the library's calls. A `value` is passed on. `in` and `out` are a pointer and the length after it.
 * A number is a pointer to a result of that many bytes, and `size` one to a `size_t`, whose low half the library sets.
 */
const parameters: Record<string, readonly ("value" | "in" | "out" | "size" | number)[]> = {
  fd_sync: ["value"],
  fd_datasync: ["value"],
  fd_seek: ["value", "value", "value", 8],
  fd_tell: ["value", 8],
  fd_fdstat_get: ["value", 24],
  fd_fdstat_set_flags: ["value", "value"],
  fd_filestat_get: ["value", 64],
  fd_filestat_set_size: ["value", "value"],
  fd_readdir: ["value", "out", "value", "size"],
  path_open: ["value", "value", "in", "value", "value", "value", "value", 4],
  path_filestat_get: ["value", "value", "in", 64],
  path_create_directory: ["value", "in"],
  path_remove_directory: ["value", "in"],
  path_unlink_file: ["value", "in"],
  random_get: ["out"],
};

const ioVector = struct({ start: pointer, length: sizeT });
const subscription = struct({ data: pointer, kind: sizeT, clock: int, timeout: sizeT, precision: sizeT, flags: int });
const EVENT_BYTES = 32;

function listCalls({ memory }: System, name: string, strings: readonly string[]): Record<string, Call> {
  const encoded = strings.map((text) => new TextEncoder().encode(`${text}\0`));
  return {
    *[`${name}_sizes_get`](count: bigint, bytes: bigint) {
      const total = encoded.reduce((sum, { length }) => sum + length, 0);
      yield* memory.write(sizeT, count, encoded.length);
      yield* memory.write(sizeT, bytes, total);
      return 0;
    },
    *[`${name}_get`](pointers: bigint, start: bigint) {
      let at = start;
      for (const [index, text] of encoded.entries()) {
        yield* memory.write(pointer, pointers + BigInt(8 * index), at);
        (yield* memory.range(at, text.length, true)).set(text);
        at += BigInt(text.length);
      }
      return 0;
    },
  };
}

/** A zone's name would send the C library to the system's files, so it gets today's offset as a POSIX rule instead. */
function timeZoneRule(given = ""): string {
  if (/^[^/]*\d/.test(given)) return given;
  const west = new Date().getTimezoneOffset();
  const time = new Date(Math.abs(west) * 60_000).toISOString().slice(11, 16);
  return west === 0 ? "UTC0" : `<${west > 0 ? "-" : "+"}${time.replace(":", "")}>${west > 0 ? "" : "-"}${time}`;
}

function clockCalls({ channel, memory }: System): Record<string, Call> {
  // Every clock but the real-time one counts from the program's start, that of its CPU time too.
  const now = (clock: number): number =>
    performance.now() + (clock === wasi.CLOCKID_REALTIME ? performance.timeOrigin : 0);
  return {
    *clock_res_get(_clock: number, result: bigint) {
      yield* memory.write(sizeT, result, 1000);
      return 0;
    },
    *clock_time_get(clock: number, _precision: bigint, result: bigint) {
      // A program that times its launches, or spins on the clock, expects them to be under way.
      channel.flush();
      yield* memory.write(sizeT, result, Math.round(now(clock) * 1e6));
      return 0;
    },
    *poll_oneoff(subscriptions: bigint, events: bigint, count: bigint, eventCount: bigint) {
      const { data, kind, clock, timeout, flags } = yield* memory.read(subscription, subscriptions);
      if (count !== 1n || kind % 256 !== wasi.EVENTTYPE_CLOCK) return wasi.ERRNO_NOTSUP;
      yield* channel.sleep(timeout / 1e6 - (flags & wasi.SUBCLOCKFLAGS_SUBSCRIPTION_CLOCK_ABSTIME ? now(clock) : 0));
      (yield* memory.range(events, EVENT_BYTES, true)).fill(0);
      yield* memory.write(pointer, events, data);
      yield* memory.write(sizeT, eventCount, 1);
      return 0;
    },
    *sched_yield() {
      yield* channel.sleep(0);
      return 0;
    },
  };
}

function transferCalls({ channel, memory, descriptors }: System): Record<string, Call> {
  let unread: Uint8Array | undefined = new Uint8Array();

  function* takeInput(size: number): Blocking<ReturnType<Fd["fd_read"]>> {
    // A prompt has no newline, and Linux's C library shows it before it waits.
    if (unread?.length === 0) yield* channel.invoke(memory.exports.fflush, 0n);
    while (unread?.length === 0) unread = yield* channel.call("input");
    const data = unread?.subarray(0, size) ?? new Uint8Array();
    unread = unread?.subarray(size);
    return { ret: 0, data };
  }

  function* read(descriptor: number, list: bigint, count: bigint, result: bigint, offset?: bigint): Blocking<number> {
    const file = descriptors.files[descriptor];
    if (!file) return wasi.ERRNO_BADF;
    const parts = yield* memory.read(arrayOf(ioVector, sizeOf(count)), list);
    const size = parts.reduce((sum, { length }) => sum + length, 0);
    const { ret, data } =
      file === descriptors.stdin
        ? yield* takeInput(size)
        : offset === undefined
          ? file.fd_read(size)
          : file.fd_pread(size, offset);
    let done = 0;
    for (const { start, length } of parts) {
      const piece = data.subarray(done, done + length);
      (yield* memory.range(start, piece.length, true)).set(piece);
      done += piece.length;
    }
    yield* memory.write(sizeT, result, done);
    return ret;
  }

  function* write(descriptor: number, list: bigint, count: bigint, result: bigint, offset?: bigint): Blocking<number> {
    const parts = yield* memory.read(arrayOf(ioVector, sizeOf(count)), list);
    for (const { start, length } of parts) yield* memory.locate(start, length, false);
    const data = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
    let done = 0;
    for (const { start, length } of parts) {
      data.set(yield* memory.range(start, length, false), done);
      done += length;
    }
    const outcome = yield* descriptors.write(descriptor, data, offset);
    yield* memory.write(sizeT, result, outcome.nwritten);
    return outcome.ret;
  }

  return {
    fd_read: read,
    fd_write: write,
    fd_pread: (fd: number, list: bigint, count: bigint, at: bigint, result: bigint) =>
      read(fd, list, count, result, at),
    fd_pwrite: (fd: number, list: bigint, count: bigint, at: bigint, result: bigint) =>
      write(fd, list, count, result, at),
  };
}

export function systemImports(system: System): Record<string, Call> {
  const { channel, memory, files, descriptors, args, env } = system;
  const library = new WASI([], [], descriptors.files as Fd[], { debug: false });

  function* reported(error: number): Blocking<number> {
    for (const refusal of files.takeRefusals?.() ?? []) yield* note(channel, refusal);
    return error;
  }

  function* forward(name: string, given: (number | bigint)[]): Blocking<number> {
    const passed: (number | bigint)[] = [];
    for (const kind of parameters[name]) {
      const argument = given[passed.length];
      if (kind === "value") {
        passed.push(argument);
      } else if (kind === "in" || kind === "out") {
        const length = sizeOf(given[passed.length + 1] as bigint);
        passed.push(yield* memory.locate(argument as bigint, length, kind === "out"), length);
      } else {
        if (kind === "size") yield* memory.write(sizeT, argument as bigint, 0);
        passed.push(yield* memory.locate(argument as bigint, kind === "size" ? 8 : kind, true));
      }
    }
    library.initialize({ exports: memory.exports });
    return yield* reported(library.wasiImport[name](...passed) as number);
  }

  function* pathAt(start: bigint, length: bigint): Blocking<string> {
    return new TextDecoder().decode(yield* memory.range(start, sizeOf(length), false));
  }

  const own = { PWD: files.workingDirectory, TZ: timeZoneRule(env.TZ) };
  const environment = Object.entries({ ...env, ...own }).map((pair) => pair.join("="));
  return {
    ...Object.fromEntries(Object.keys(parameters).map((name) => [name, (...given: never[]) => forward(name, given)])),
    ...listCalls(system, "args", args),
    ...listCalls(system, "environ", environment),
    ...clockCalls(system),
    ...transferCalls(system),
    fd_close: (descriptor: number) => reported(descriptors.close(descriptor)),
    // The library would use a new number each time.
    *path_open(...given: bigint[]) {
      const error = yield* forward("path_open", given);
      if (!error) yield* memory.write(int, given[given.length - 1], descriptors.add(descriptors.files.pop()));
      return error;
    },
    // The library renames by linking, which only files in memory allow.
    *path_rename(_from: number, from: bigint, fromLength: bigint, _to: number, to: bigint, toLength: bigint) {
      return yield* reported(files.root.path_rename(yield* pathAt(from, fromLength), 0, yield* pathAt(to, toLength)));
    },
  };
}
