import { describe, expect, it } from "vitest";
import { irKernel, runIr } from "../../../e2e/support/ir.ts";

const count = (text, digit) => BigInt([...text].filter((each) => each === digit).length);
const clamp = (value, least, most) => (value < least ? least : most - value < 0n ? most : value);

/** Each gives IR for `%r` from `%a` and `%b`, and the result, which is undefined where LLVM's is poison. */
function operationsOn(bits) {
  const [type, size] = [`i${bits}`, BigInt(bits)];
  const [most, half] = [(1n << size) - 1n, 1n << (size - 1n)];
  const signed = (value) => BigInt.asIntN(bits, value);
  const digits = (value) => value.toString(2).padStart(bits, "0");
  const plain = (opcode, compute) => [`%r = ${opcode} ${type} %a, %b`, compute];
  const shift = (opcode, compute) => [
    `%n = urem ${type} %b, ${bits}\n%r = ${opcode} ${type} %a, %n`,
    (a, b) => compute(a, b % size),
  ];
  const call = (name, operands, compute) => [
    `%r = call ${type} @llvm.${name}.${type}(${operands.map((each) => `${type} %${each}`)})`,
    compute,
  ];
  const test = (predicate, holds) => [
    `%c = icmp ${predicate} ${type} %a, %b\n%r = sext i1 %c to ${type}`,
    (a, b) => -BigInt(holds(a, b)),
  ];
  const overflow = (name, holds) => [
    `%p = call { ${type}, i1 } @llvm.${name}.with.overflow.${type}(${type} %a, ${type} %b)
     %c = extractvalue { ${type}, i1 } %p, 1\n%r = zext i1 %c to ${type}`,
    (a, b) => BigInt(holds(a, b)),
  ];
  const divides = (a, b) => b !== 0n && !(a === half && b === most);
  return [
    plain("add", (a, b) => a + b),
    plain("sub", (a, b) => a - b),
    plain("mul", (a, b) => a * b),
    plain("xor", (a, b) => a ^ b),
    plain("udiv", (a, b) => (b ? a / b : undefined)),
    plain("urem", (a, b) => (b ? a % b : undefined)),
    plain("sdiv", (a, b) => (divides(a, b) ? signed(a) / signed(b) : undefined)),
    plain("srem", (a, b) => (divides(a, b) ? signed(a) % signed(b) : undefined)),
    shift("shl", (a, n) => a << n),
    shift("lshr", (a, n) => a >> n),
    shift("ashr", (a, n) => signed(a) >> n),
    [`%r = ashr ${type} %a, ${bits - 3}`, (a) => signed(a) >> (size - 3n)],
    test("eq", (a, b) => a === b),
    test("ne", (a, b) => a !== b),
    test("ule", (a, b) => a <= b),
    test("sgt", (a, b) => signed(a) > signed(b)),
    call("smin", ["a", "b"], (a, b) => (signed(a) < signed(b) ? a : b)),
    call("umax", ["a", "b"], (a, b) => (a - b > 0n ? a : b)),
    call("scmp", ["a", "b"], (a, b) => clamp(signed(a) - signed(b), -1n, 1n)),
    call("abs", ["a"], (a) => (a >= half ? -a : a)),
    call("ctpop", ["a"], (a) => count(digits(a), "1")),
    call("ctlz", ["a"], (a) => count(/^0*/.exec(digits(a))[0], "0")),
    call("cttz", ["a"], (a) => count(/0*$/.exec(digits(a))[0], "0")),
    call("bitreverse", ["a"], (a) => BigInt(`0b${[...digits(a)].reverse().join("")}`)),
    call("fshl", ["a", "b", "b"], (a, b) => (((a << size) | b) << (b % size)) >> size),
    call("fshr", ["a", "b", "a"], (a, b) => ((a << size) | b) >> (a % size)),
    call("usub.sat", ["a", "b"], (a, b) => clamp(a - b, 0n, most)),
    call("sadd.sat", ["a", "b"], (a, b) => clamp(signed(a) + signed(b), -half, half - 1n)),
    overflow("umul", (a, b) => a * b > most),
    overflow("ssub", (a, b) => signed(a - b) !== signed(a) - signed(b)),
    ...(bits % 16 === 0
      ? [call("bswap", ["a"], (a) => BigInt(`0b${digits(a).match(/.{8}/g).reverse().join("")}`))]
      : []),
  ];
}

describe.each([5, 8, 16, 24, 32, 33, 64, 65, 128])("integers of %i bits", (bits) => {
  const half = 1n << BigInt(bits - 1);
  const values = [0n, 1n, 3n, half - 1n, half, -1n, -7n, 0x9e3779b97f4a7c15f39cc0605cedc835n].map((value) =>
    BigInt.asUintN(bits, value),
  );
  const pairs = values.flatMap((a) => values.map((b) => [a, b]));

  it("compute as BigInt does", async () => {
    const operations = operationsOn(bits);
    const slots = 2 + operations.length;
    const at = (slot) => `%at${slot} = getelementptr [${slots} x i128], ptr %data, i32 %t, i32 ${slot}`;
    const body = operations.map(
      ([text], index) => `${text.replace(/%([rncp])\b/g, `%$1${index}`)}
        ${at(index + 2)}\nstore i${bits} %r${index}, ptr %at${index + 2}, align 16`,
    );
    const loads = ["a", "b"].map((name, slot) => `${at(slot)}\n%${name} = load i${bits}, ptr %at${slot}, align 16`);
    const data = new BigUint64Array(2 * slots * pairs.length);
    for (const [thread, [a, b]] of pairs.entries()) data.set([a, a >> 64n, b, b >> 64n], 2 * slots * thread);
    const out = await runIr(irKernel([...loads, ...body].join("\n")), data, pairs.length);
    const wrong = pairs.flatMap(([a, b], thread) =>
      operations.flatMap(([text, compute], index) => {
        const [low, high] = out.subarray(2 * (slots * thread + index + 2));
        const [got, wanted] = [(high << 64n) | low, compute(a, b)];
        return wanted === undefined || got === BigInt.asUintN(bits, wanted) ? [] : `${text} of ${a}, ${b} gave ${got}`;
      }),
    );
    expect(wrong).toEqual([]);
  });
});
