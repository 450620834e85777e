/** Files on the disk, in Node: those within the working directory and the folders that the user named. */
import { Fd, wasi } from "@bjorn3/browser_wasi_shim";
import { builtinModule } from "../protocol.ts";
import type { Files } from "./files.ts";

const fs = builtinModule("node:fs");
const paths = builtinModule("node:path");

type Result<Name extends keyof Fd> = ReturnType<Fd[Name]>;
type Stats = ReturnType<typeof fs.fstatSync> & object;

/** Runs an operation, and gives its result or else `failed`, with WASI's number for the error. */
function attempt<T extends object>(failed: T, operation: () => T | undefined): T & { ret: number } {
  try {
    return { ret: wasi.ERRNO_SUCCESS, ...(operation() ?? failed) };
  } catch (error) {
    const code = (error as NodeJS.ErrnoException).code ?? "";
    return { ret: Reflect.get(wasi, `ERRNO_${code.slice(1)}`) ?? wasi.ERRNO_IO, ...failed };
  }
}

const errorOf = (operation: () => void): number => attempt({}, () => void operation()).ret;

const typeOf = (entry: Pick<Stats, "isDirectory">): number =>
  entry.isDirectory() ? wasi.FILETYPE_DIRECTORY : wasi.FILETYPE_REGULAR_FILE;

const statOf = (stats: () => Stats): Result<"fd_filestat_get"> =>
  attempt<{ filestat: wasi.Filestat | null }>({ filestat: null }, () => {
    const found = stats();
    const filestat = new wasi.Filestat(BigInt(found.ino), typeOf(found), BigInt(found.size));
    return { filestat: Object.assign(filestat, { mtim: BigInt(found.mtime.getTime()) * 1_000_000n }) };
  });

class DiskFile extends Fd {
  #position = 0n;

  constructor(
    private readonly descriptor: number,
    private readonly appends: boolean,
  ) {
    super();
  }

  override fd_close(): number {
    return errorOf(() => fs.closeSync(this.descriptor));
  }

  override fd_sync(): number {
    return errorOf(() => fs.fsyncSync(this.descriptor));
  }

  override fd_fdstat_get(): Result<"fd_fdstat_get"> {
    return { ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_REGULAR_FILE, this.appends ? wasi.FDFLAGS_APPEND : 0) };
  }

  override fd_filestat_get(): Result<"fd_filestat_get"> {
    return statOf(() => fs.fstatSync(this.descriptor));
  }

  override fd_filestat_set_size(size: bigint): number {
    return errorOf(() => fs.ftruncateSync(this.descriptor, Number(size)));
  }

  override fd_pread(size: number, offset: bigint): Result<"fd_pread"> {
    const data = new Uint8Array(size);
    return attempt({ data: data.subarray(0, 0) }, () => ({
      data: data.subarray(0, fs.readSync(this.descriptor, data, 0, size, offset)),
    }));
  }

  override fd_pwrite(data: Uint8Array, offset: bigint): Result<"fd_pwrite"> {
    return attempt({ nwritten: 0 }, () => ({
      nwritten: fs.writeSync(this.descriptor, data, 0, data.length, Number(offset)),
    }));
  }

  override fd_read(size: number): Result<"fd_read"> {
    const result = this.fd_pread(size, this.#position);
    this.#position += BigInt(result.data.length);
    return result;
  }

  override fd_write(data: Uint8Array): Result<"fd_write"> {
    if (this.appends) this.fd_seek(0n, wasi.WHENCE_END);
    const result = this.fd_pwrite(data, this.#position);
    this.#position += BigInt(result.nwritten);
    return result;
  }

  override fd_seek(offset: bigint, whence: number): Result<"fd_seek"> {
    const size = (): bigint => this.fd_filestat_get().filestat?.size ?? 0n;
    const position = offset + (whence === wasi.WHENCE_SET ? 0n : whence === wasi.WHENCE_CUR ? this.#position : size());
    if (position < 0) return { ret: wasi.ERRNO_INVAL, offset: this.#position };
    this.#position = position;
    return this.fd_tell();
  }

  override fd_tell(): Result<"fd_tell"> {
    return { ret: 0, offset: this.#position };
  }
}

class DiskDirectory extends Fd {
  #entries: wasi.Dirent[] | undefined;

  constructor(
    private readonly path: string,
    private readonly disk: DiskFiles,
  ) {
    super();
  }

  override fd_fdstat_get(): Result<"fd_fdstat_get"> {
    return { ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0) };
  }

  override fd_filestat_get(): Result<"fd_filestat_get"> {
    return this.path_filestat_get(0, ".");
  }

  override fd_readdir_single(cookie: bigint): Result<"fd_readdir_single"> {
    return attempt<{ dirent: wasi.Dirent | null }>({ dirent: null }, () => {
      const dots = [".", ".."].map((name) => ({ name, isDirectory: () => true }));
      this.#entries ??= [...dots, ...fs.readdirSync(this.path, { withFileTypes: true })].map(
        (entry, index) => new wasi.Dirent(BigInt(index + 1), BigInt(index + 1), entry.name, typeOf(entry)),
      );
      return { dirent: this.#entries[Number(cookie)] ?? null };
    });
  }

  override path_open(...[, path, flags, rights, , modes]: Parameters<Fd["path_open"]>): Result<"path_open"> {
    return attempt<{ fd_obj: Fd | null }>({ fd_obj: null }, () => {
      const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC } = fs.constants;
      const resolved = this.#resolve(path);
      const [reads, writes] = [wasi.RIGHTS_FD_READ, wasi.RIGHTS_FD_WRITE].map((right) => rights & BigInt(right));
      if (flags & wasi.OFLAGS_DIRECTORY) fs.opendirSync(resolved).closeSync();
      if (!writes && fs.statSync(resolved, { throwIfNoEntry: false })?.isDirectory()) {
        return { fd_obj: new DiskDirectory(resolved, this.disk) };
      }
      let mode = writes ? (reads ? O_RDWR : O_WRONLY) : O_RDONLY;
      if (flags & wasi.OFLAGS_CREAT) mode |= O_CREAT;
      if (flags & wasi.OFLAGS_EXCL) mode |= O_EXCL;
      if (flags & wasi.OFLAGS_TRUNC) mode |= O_TRUNC;
      return { fd_obj: new DiskFile(fs.openSync(resolved, mode), (modes & wasi.FDFLAGS_APPEND) !== 0) };
    });
  }

  override path_filestat_get(_flags: number, path: string): Result<"path_filestat_get"> {
    return statOf(() => fs.statSync(this.#resolve(path)));
  }

  override path_create_directory(path: string): number {
    return errorOf(() => fs.mkdirSync(this.#resolve(path)));
  }

  override path_remove_directory(path: string): number {
    return errorOf(() => fs.rmdirSync(this.#resolve(path)));
  }

  override path_unlink_file(path: string): number {
    return errorOf(() => fs.unlinkSync(this.#resolve(path)));
  }

  override path_rename(from: string, _directory: number, to: string): number {
    return errorOf(() => fs.renameSync(this.#resolve(from), this.#resolve(to)));
  }

  #resolve(path: string): string {
    return this.disk.check(paths.resolve(this.path, path));
  }
}

/** Where a path leads once links are followed, though its end may not exist yet. */
function realPathOf(path: string): string {
  if (fs.existsSync(path) || paths.dirname(path) === path) return fs.realpathSync(path);
  const parent = realPathOf(paths.dirname(path));
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return paths.join(parent, paths.basename(path));
  // A link that leads to nothing. For a circle of links, this throws.
  fs.statSync(path, { throwIfNoEntry: false });
  return realPathOf(paths.resolve(parent, fs.readlinkSync(path)));
}

export class DiskFiles implements Files {
  readonly workingDirectory: string;
  readonly root: Fd;
  readonly #refused = new Set<string>();
  #refusals: string[] = [];

  constructor(private readonly folders: readonly string[]) {
    this.workingDirectory = folders[0];
    this.root = new DiskDirectory(folders[0], this);
  }

  changed(): Record<string, Uint8Array> {
    return {};
  }

  takeRefusals(): string[] {
    return this.#refusals.splice(0);
  }

  /** Returns the path, if the program may use it. */
  check(path: string): string {
    const real = realPathOf(path);
    const isWithin = (folder: string): boolean => `${real}${paths.sep}`.startsWith(paths.join(folder, paths.sep));
    if (path === "/dev/null" || this.folders.some(isWithin)) return path;
    const folder = paths.dirname(real);
    if (!this.#refused.has(folder)) {
      this.#refusals.push(`the program may not use ${real}; allow it with --dir ${folder}, or the option folders`);
    }
    this.#refused.add(folder);
    throw Object.assign(new Error(), { code: "EACCES" });
  }
}
