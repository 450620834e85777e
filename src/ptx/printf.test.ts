import { expect, test } from "vitest";
import { formatPrintf, printfArguments } from "./printf.ts";

function print(format, ...values) {
  const bytes = Buffer.from(format);
  const at = (offset) => values[printfArguments(bytes).findIndex((argument) => argument.offset === offset)];
  return formatPrintf(bytes, { int32: at, int64: at, float64: at, string: () => Buffer.from("héllo\0junk") });
}

test.each([
  ["%d|%5i|%-5d|%05d|%+.3d|% d", [-1, 2, 3, -4, 5, 6], "-1|    2|3    |-0004|+005| 6"],
  ["%u %hd %hhu %#x %#o %.0d|%llX", [-1, 65535, 257, 255, 8, 0, -1n], "4294967295 -1 1 0xff 010 |FFFFFFFFFFFFFFFF"],
  ["%.0f %.0f %.2f %.1e", [0.5, 1.5, 0.125, 9.96], "0 2 0.12 1.0e+01"],
  ["%.20f %f %.0f", [0.1, -0, 1e23], "0.10000000000000000555 -0.000000 99999999999999991611392"],
  [
    "%g %g %g %g %#.3g %G",
    [100000, 999999.5, 0.0001, 0.00001, 1, 5e-324],
    "100000 1e+06 0.0001 1e-05 1.00 4.94066E-324",
  ],
  ["%a %.1a %A %a", [1, 1.96875, -0.75, 5e-324], "0x1p+0 0x2.0p+0 -0X1.8P-1 0x0.0000000000001p-1022"],
  ["%05f|%+F", [-Infinity, Infinity], " -inf|+INF"],
  ["%*d|%*d|%.*f|%.*f", [3, 1, -3, 2, 1, 0.25, -1, 0.5], "  1|2  |0.2|0.500000"],
  ["%7s|%.3s|%s|%c|%p|%p", [8n, 8n, 0n, 65, 4096n, 0n], " héllo|hé|(null)|A|0x1000|(nil)"],
  ["100%% %y %n%d %", [0n, 1], "100% %y 1 %"],
])("%s", (format, values, text) => {
  expect(print(format, ...values)).toBe(text);
});

test("a NaN shows its sign", () => {
  const source = { float64: () => Number.NaN, int64: (offset) => (offset ? -1n : 0x7ff8n << 48n) };
  expect(formatPrintf(Buffer.from("%f %G"), source)).toBe("nan -NAN");
});

test("arguments are naturally aligned", () => {
  expect(printfArguments(Buffer.from("%c %f %hd %*s %lu\0%d")).map(({ offset, kind }) => `${kind}@${offset}`)).toEqual([
    "int32@0",
    "float64@8",
    "int32@16",
    "int32@20",
    "string@24",
    "int64@32",
  ]);
});

test("hostile widths give bounded text", () => {
  expect(print("%2000000000d", 1)).toHaveLength(4096);
  expect(print("%.*f", 2 ** 31 - 1, 1)).toHaveLength(4098);
  const long = formatPrintf(Buffer.from("%9999d".repeat(1000)), { int32: () => 1 });
  expect(long.slice(2 ** 20)).toBe("[printf output cut at 1 MiB]\n");
});
