import type { Reader } from "./fuzzer.ts";
import { names, printf, ptx } from "./ptx.ts";
import { shareLink } from "./share-link.ts";

/** Every reader of untrusted input. Both `npm run fuzz` and the test suite go through this list. */
export const readers: Record<string, Reader> = { ptx, printf, names, shareLink };
