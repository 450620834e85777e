/** nvcc lets inline PTX name a special register with one `%`, as in `"mov.u32 %0, %laneid;"`. clang wants two. */
import { parseDiagnostics } from "./errors.ts";
import type { Platform } from "./platform.ts";
import type { Files } from "./run-tool.ts";
import { resolvePath } from "./user-files.ts";

const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"/g;
const SPECIAL_REGISTER =
  /(?<!%)%(?:n?(?:tid|ctaid|warpid|smid)|laneid|gridid|lanemask_\w\w|clock(?:64|_hi)?|globaltimer\w*|\w+_smem_size|envreg\d+)\b/g;

/** Escaped copies of the files in which clang's `messages` refuse a `%`. */
export async function withEscapedRegisters(platform: Platform, messages: string): Promise<Files> {
  const refused = parseDiagnostics(messages).filter(({ message }) => message.startsWith("invalid % escape"));
  const copies = new Map<string, Uint8Array>();
  for (const file of new Set(refused.map(({ file }) => file))) {
    const text = new TextDecoder().decode(await platform.read(file));
    const escaped = text.replace(STRING_LITERAL, (literal) => literal.replace(SPECIAL_REGISTER, "%$&"));
    if (escaped !== text) copies.set(resolvePath(platform.workingFolder, file), new TextEncoder().encode(escaped));
  }
  return copies;
}
