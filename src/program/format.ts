/**
 * A built program is one WebAssembly module: the host code, with 64-bit pointers, and a custom section named
 * `warploom` that holds the device code as JSON.
 */
import { UsageError } from "../runtime/errors.ts";
import { customSection, notAProgram, Section, Writer } from "./wasm/binary.ts";

const SECTION_NAME = "warploom";
const VERSION = 1;

/** The device code of one source file. The host code names it by its index. */
export interface DeviceCode {
  readonly file: string;
  readonly ptx: string;
}

export function packProgram(wasm: Uint8Array, modules: readonly DeviceCode[]): Uint8Array<ArrayBuffer> {
  const json = JSON.stringify({ version: VERSION, modules: modules.map(({ file, ptx }) => ({ file, ptx })) });
  const section = new Writer().name(SECTION_NAME).bytes(new TextEncoder().encode(json));
  return new Writer().bytes(wasm).byte(Section.custom).sized(section.result).result.slice();
}

function parse(section: Uint8Array): { version?: unknown; modules?: unknown } {
  try {
    return Object(JSON.parse(new TextDecoder().decode(section)));
  } catch {
    throw notAProgram(`its ${SECTION_NAME} section is damaged`);
  }
}

export function deviceCodeOf(program: Uint8Array): DeviceCode[] {
  const section = customSection(program, SECTION_NAME);
  if (!section) throw notAProgram(`it has no ${SECTION_NAME} section`);
  const { version, modules } = parse(section);
  if (version !== VERSION) {
    throw new UsageError(
      `the program has format version ${version}, and this Warploom runs ${VERSION}; build it again`,
    );
  }
  const isCode = (each: Partial<DeviceCode> | null): boolean =>
    typeof each?.file === "string" && typeof each.ptx === "string";
  if (!Array.isArray(modules) || !modules.every(isCode)) throw notAProgram(`its ${SECTION_NAME} section is damaged`);
  return modules;
}
