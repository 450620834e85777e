/** Arrays, object literals and bytes are values here. All else, such as the runtime's objects, has an identity. */

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

const isLiteral = (value: unknown): value is Record<string, unknown> =>
  (value as object | null | undefined)?.constructor === Object;

export function isSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (ArrayBuffer.isView(a) && ArrayBuffer.isView(b)) return isSame([...bytesOf(a)], [...bytesOf(b)]);
  if (!isLiteral(a) || !isLiteral(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isSame(a[key], b[key]));
}

/** A task may run long after its caller has changed what it passed. A view comes back as its bytes. */
export function snapshot<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshot) as T;
  if (ArrayBuffer.isView(value)) return bytesOf(value).slice() as T;
  if (value instanceof ArrayBuffer) return value.slice(0) as T;
  if (!isLiteral(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, snapshot(item)])) as T;
}
