import type { Reader } from "./fuzzer.ts";
import { ir } from "./ir.ts";
import { launchFile, npy, results } from "./launch.ts";
import { names, printf, ptx } from "./ptx.ts";
import { shareLink } from "./share-link.ts";

/** Every reader of untrusted input. Both `npm run fuzz` and the test suite go through this list. */
export const readers: Record<string, Reader> = { ptx, ir, printf, names, launchFile, npy, results, shareLink };
