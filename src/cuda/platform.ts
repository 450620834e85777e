import type { Files, ToolCommand, ToolResult } from "./run-tool.ts";
import type { Task } from "./types.ts";

/** `c` is what every program needs, exceptions and `new` included. `c++` is the rest of the C++ library. */
export type Library = "c" | "c++";

/** What the compiler needs from a page or from Node, for one call. */
export interface Platform {
  /** Runs a tool, which sees the system's headers and the user's files besides the command's own. */
  run(command: ToolCommand): Promise<ToolResult>;
  /** Runs a tool that does not see the user's files. */
  runOnSystemFiles(command: ToolCommand): Promise<ToolResult>;
  /** Where the user's relative paths start. */
  readonly workingFolder: string;
  /** A file of the user's. */
  read(path: string): Promise<Uint8Array | undefined>;
  hasSystemHeader(path: string): boolean;
  /** What `make` gave before for this key and these system headers, or else what it gives now. */
  cached(key: string, make: () => Promise<Uint8Array>): Promise<Uint8Array>;
  /** A library's object files. */
  library(name: Library): Promise<Files>;
  readonly onProgress: Task["onProgress"];
}
