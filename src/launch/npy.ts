import { widthOf } from "./elements.ts";
import { type ElementType, LaunchFileError } from "./format.ts";

// https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
const MAGIC = "\x93NUMPY";

const latin1 = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

/** NumPy has no bfloat16, so its bits travel as `uint16`. */
function dtypeOf(type: ElementType): string {
  return `${type === "bf16" || type === "ptr" ? "u" : type[0]}${widthOf(type)}`;
}

/** Other dtypes whose bytes are elements of a type: booleans, ml_dtypes' bfloat16, and complex numbers as pairs. */
const alsoAccepted: Partial<Record<ElementType, string>> = { u8: "b1", i8: "b1", bf16: "V2", f32: "c8", f64: "c16" };

export const isNpy = (bytes: Uint8Array): boolean => latin1(bytes.subarray(0, MAGIC.length)) === MAGIC;

/** The elements of a `.npy` file, in C order. `place` begins any message. */
export function decodeNpy(type: ElementType, bytes: Uint8Array, place: string): Uint8Array {
  const fail = (cause: string): LaunchFileError => new LaunchFileError(`${place}: ${cause}`);
  if (!isNpy(bytes) || bytes.length < 12) throw fail("is not a .npy file; write it with numpy.save");
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const start = bytes[6] === 1 ? 10 : 12;
  const end = start + (bytes[6] === 1 ? view.getUint16(8, true) : view.getUint32(8, true));
  const header = latin1(bytes.subarray(start, Math.min(end, 4096)));
  const [, order, dtype] = /'descr':\s*'([<>|=])(\w+)'/.exec(header) ?? [];
  const dimensions = /'shape':\s*\(([\d,\s]*)\)/.exec(header)?.[1];
  if (!dtype || dimensions === undefined) throw fail("has a damaged header, or does not hold plain numbers");
  if (dtype !== dtypeOf(type) && dtype !== alsoAccepted[type]) {
    throw fail(`holds ${order}${dtype}, not ${type}; change "type", or save array.astype("${dtypeOf(type)}")`);
  }
  if (order === ">") throw fail(`is big-endian; save array.astype("<${dtype}")`);
  const shape = (dimensions.match(/\d+/g) ?? []).map(Number);
  if (/'fortran_order':\s*True/.test(header) && shape.filter((extent) => extent > 1).length > 1) {
    throw fail('is in Fortran order; save array.ravel(order="C") or array.ravel(order="F"), as the kernel expects');
  }
  const size = shape.reduce((product, extent) => product * extent, Number(dtype.slice(1)));
  if (bytes.length - end !== size) throw fail(`has ${bytes.length - end} bytes of data, but its shape needs ${size}`);
  return bytes.subarray(end);
}

/** A one-dimensional `.npy` file of these elements. */
export function encodeNpy(type: ElementType, elements: Uint8Array): Uint8Array {
  const descr = (widthOf(type) === 1 ? "|" : "<") + dtypeOf(type);
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${elements.length / widthOf(type)},), }`;
  const header = `${MAGIC}\x01\x00\x76\x00${fields.padEnd(0x75)}\n`;
  const file = new Uint8Array(header.length + elements.length);
  file.set(Array.from(header, (character) => character.charCodeAt(0)));
  file.set(elements, header.length);
  return file;
}
