/** Files that live in memory. The working directory is the root. */
import { Directory, type Fd, File, type Inode, OpenDirectory, OpenFile, wasi } from "@bjorn3/browser_wasi_shim";
import { UsageError } from "../../runtime/errors.ts";
import type { Files } from "./files.ts";

function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts;
}

const fromRoot = (path: string): string => partsOf(path).join("/") || ".";

/** The library copies a whole file at each write that extends it, so room is made ahead. */
class GrowingFile extends OpenFile {
  override fd_write(data: Uint8Array): ReturnType<Fd["fd_write"]> {
    const { file } = this;
    const end = Number(this.file_pos) + data.length;
    if (end > file.data.buffer.byteLength) {
      const larger = new Uint8Array(2 * end);
      larger.set(file.data);
      file.data = larger.subarray(0, end);
    } else if (end > file.data.length) {
      file.data = new Uint8Array(file.data.buffer, 0, end);
    }
    return super.fd_write(data);
  }
}

/** The library lists by position, so a program that removes entries as it reads them would skip some. */
class ListedDirectory extends OpenDirectory {
  #listing: OpenDirectory | undefined;

  override fd_readdir_single(cookie: bigint): ReturnType<Fd["fd_readdir_single"]> {
    if (cookie === 0n || !this.#listing) {
      // Given to the constructor, the entries would take the copy for their parent.
      const copy = Object.assign(new Directory([]), { contents: new Map(this.dir.contents) });
      this.#listing = new OpenDirectory(copy);
    }
    return this.#listing.fd_readdir_single(cookie);
  }
}

/** The library's directories refuse absolute paths, and those that lead above them. */
class Root extends OpenDirectory {
  readonly written = new Set<Inode>();

  override path_open(
    ...[lookup, path, flags, rights, ...rest]: Parameters<Fd["path_open"]>
  ): ReturnType<Fd["path_open"]> {
    const opened = super.path_open(lookup, fromRoot(path), flags, rights, 0n, rest[1]);
    if (opened.fd_obj instanceof OpenDirectory) return { ...opened, fd_obj: new ListedDirectory(opened.fd_obj.dir) };
    if (!(opened.fd_obj instanceof OpenFile)) return opened;
    const { file, file_pos } = opened.fd_obj;
    if (rights & BigInt(wasi.RIGHTS_FD_WRITE)) this.written.add(file);
    return { ...opened, fd_obj: Object.assign(new GrowingFile(file), { file_pos }) };
  }

  override path_filestat_get(flags: number, path: string): ReturnType<Fd["path_filestat_get"]> {
    return super.path_filestat_get(flags, fromRoot(path));
  }

  override path_create_directory(path: string): number {
    return this.path_open(0, path, wasi.OFLAGS_CREAT | wasi.OFLAGS_DIRECTORY | wasi.OFLAGS_EXCL, 0n, 0n, 0).ret;
  }

  override path_remove_directory(path: string): number {
    return super.path_remove_directory(fromRoot(path));
  }

  override path_unlink_file(path: string): number {
    return super.path_unlink_file(fromRoot(path));
  }

  override path_rename(from: string, _directory: number, to: string): number {
    const { ret, inode_obj: inode } = this.path_lookup(fromRoot(from), 0);
    if (!inode || fromRoot(from) === fromRoot(to)) return ret;
    this.written.add(inode);
    return this.path_link(fromRoot(to), inode, true) || this.path_unlink(fromRoot(from)).ret;
  }
}

export class MemoryFiles implements Files {
  readonly workingDirectory = "/";
  readonly root = new Root(new Directory(new Map()));

  constructor(files: Record<string, Uint8Array>) {
    for (const [path, data] of Object.entries(files)) {
      const parts = partsOf(path);
      for (let depth = 1; depth < parts.length; depth++)
        this.root.path_create_directory(parts.slice(0, depth).join("/"));
      if (this.root.path_link(fromRoot(path), new File(data), false) !== wasi.ERRNO_SUCCESS) {
        throw new UsageError(
          `${JSON.stringify(path)} cannot be a file's path, as it or a part of it names something else`,
        );
      }
    }
  }

  changed(): Record<string, Uint8Array> {
    const within = (directory: Directory, prefix: string): [string, Uint8Array][] =>
      [...directory.contents].flatMap(([name, entry]): [string, Uint8Array][] => {
        if (entry instanceof Directory) return within(entry, `${prefix}${name}/`);
        return entry instanceof File && this.root.written.has(entry) ? [[prefix + name, entry.data.slice()]] : [];
      });
    return Object.fromEntries(within(this.root.dir, ""));
  }
}
