/** Splits the length of a Fourier transform into the radices of its passes over memory. */

export const THREADS = 256;
/** The values that a block of each kernel holds. */
const [POWER_OF_TWO_VALUES, MIXED_VALUES] = [4096, 1024];
const MIN_POWER_OF_TWO = 16;
/** A block that reads across columns takes at least this many, which fill a 32-byte sector. */
const MIN_COLUMNS = 4;
/** The first of several passes writes along its columns, which fills sectors only if it has few. */
const MIN_FIRST_POWER_OF_TWO = 512;
/** A stage costs each value as many terms as its factor. Beyond this, Bluestein's way is quicker. */
const MAX_PRIME = 31;

export const isPowerOfTwoRadix = (radix: number): boolean => radix >= MIN_POWER_OF_TWO && (radix & (radix - 1)) === 0;

export const columnsPerBlock = (radix: number): number =>
  isPowerOfTwoRadix(radix) ? POWER_OF_TWO_VALUES / radix : Math.min(Math.floor(MIXED_VALUES / radix), THREADS);

export function hasSmallFactors(length: number): boolean {
  let rest = length;
  for (let factor = 2; factor <= MAX_PRIME; factor++) while (rest % factor === 0) rest /= factor;
  return rest === 1;
}

/** As few radices as can be, of about one size. */
function split(length: number, limit: number, least: number): number[] {
  if (length <= limit) return [length];
  const passes = Math.ceil(Math.log2(length) / Math.log2(limit));
  const divisors = Array.from({ length: limit }, (_, index) => index + 1).filter((each) => length % each === 0);
  const radix = divisors.find((each) => each >= least && each ** passes >= length) ?? divisors[divisors.length - 1];
  return [radix, ...split(length / radix, limit, 1)];
}

/** For a length that `hasSmallFactors`. Lines are interleaved if neighbouring ones are neighbours in memory. */
export function radicesOf(length: number, isInterleaved: boolean): number[] {
  if (!isPowerOfTwoRadix(length))
    return length <= MIXED_VALUES ? [length] : split(length, MIXED_VALUES / MIN_COLUMNS, 1);
  if (!isInterleaved && length <= POWER_OF_TWO_VALUES) return [length];
  const least = isInterleaved ? 1 : Math.min(MIN_FIRST_POWER_OF_TWO, length / MIN_POWER_OF_TWO);
  return split(length, POWER_OF_TWO_VALUES / MIN_COLUMNS, least);
}
