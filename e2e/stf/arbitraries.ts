import fc from "fast-check";
import { UsageError } from "warploom";
import { con, interpret, par } from "warploom/stf";

const anyLevel = fc.record({
  make: fc.constantFrom(par, con),
  width: fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 12 })),
  scopes: fc.oneof({ arbitrary: fc.constant([]), weight: 3 }, fc.subarray(["device", "workgroup", "invocation"])),
});

const nest = ([{ make, width, scopes }, ...inner]) => make(width, ...scopes, ...(inner.length ? [nest(inner)] : []));

export const anyPolicy = fc.array(anyLevel, { minLength: 1, maxLength: 3 }).map(nest);

export const anyPartition = fc.oneof(
  fc.constantFrom("blocked", "cyclic"),
  fc.record({ tiled: fc.integer({ min: 1, max: 9 }) }),
);

export const anyShape = fc.oneof(fc.tuple(fc.nat(300)), fc.array(fc.nat(9), { minLength: 2, maxLength: 3 }));

/** Interprets a policy, and has a property skip the case if the place refuses it. */
export function mappable(...given) {
  try {
    return interpret(...given);
  } catch (error) {
    fc.pre(!(error instanceof UsageError));
    throw error;
  }
}
