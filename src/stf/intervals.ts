/** A set of integers as its ascending bounds: `[2, 4, 7, 8]` holds 2, 3 and 7. No interval is empty or touches another. */
export type Intervals = readonly number[];

export const NONE: Intervals = [];

export const interval = (begin: number, end: number): Intervals => (begin < end ? [begin, end] : NONE);

/** Adds an interval that begins no earlier than any already there. */
export function append(bounds: number[], begin: number, end: number): void {
  const last = bounds.length - 1;
  if (begin >= end) return;
  if (last > 0 && begin <= bounds[last]) bounds[last] = Math.max(bounds[last], end);
  else bounds.push(begin, end);
}

function combine(a: Intervals, b: Intervals, keeps: (inA: boolean, inB: boolean) => boolean): Intervals {
  const bounds: number[] = [];
  const isOpen = (boundsPassed: number): boolean => boundsPassed % 2 === 1;
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const bound = Math.min(a[i] ?? Infinity, b[j] ?? Infinity);
    if (a[i] === bound) i++;
    if (b[j] === bound) j++;
    if (keeps(isOpen(i), isOpen(j)) !== isOpen(bounds.length)) bounds.push(bound);
  }
  return bounds;
}

// Most tasks touch all of a datum or none of it, so each operation first tries without a walk.
const covers = (a: Intervals, b: Intervals): boolean =>
  b.length === 0 || (a.length === 2 && a[0] <= b[0] && b[b.length - 1] <= a[1]);

export function union(a: Intervals, b: Intervals): Intervals {
  if (covers(a, b)) return a;
  return covers(b, a) ? b : combine(a, b, (inA, inB) => inA || inB);
}

export function intersection(a: Intervals, b: Intervals): Intervals {
  if (covers(a, b)) return b;
  return covers(b, a) ? a : combine(a, b, (inA, inB) => inA && inB);
}

export const difference = (a: Intervals, b: Intervals): Intervals =>
  covers(b, a) ? NONE : combine(a, b, (inA, inB) => inA && !inB);

export const overlaps = (a: Intervals, b: Intervals): boolean => intersection(a, b).length > 0;

/** The least single interval that holds the set. */
export const hull = (set: Intervals): Intervals => (set.length > 0 ? [set[0], set[set.length - 1]] : NONE);

/** `count` intervals of one `width`, `pitch` apart: what one strided transfer can move. */
export interface Comb {
  readonly begin: number;
  readonly width: number;
  count: number;
  pitch: number;
}

export function combsOf(set: Intervals): Comb[] {
  const combs: Comb[] = [];
  for (let index = 0; index < set.length; index += 2) {
    const begin = set[index];
    const width = set[index + 1] - begin;
    const comb = combs.at(-1);
    const pitch = begin - set[index - 2];
    if (comb?.width === width && (comb.count === 1 || comb.pitch === pitch)) {
      comb.count++;
      comb.pitch = pitch;
    } else {
      combs.push({ begin, width, count: 1, pitch: width });
    }
  }
  return combs;
}
