import { expect, test } from "vitest";
import { leadingIncludes } from "./preamble.ts";

test.each([
  ['/* a\n * licence */\n#include <vector> // why\r\n# include "a.h"\nint x;\n#include <map>', ["<vector>", '"a.h"']],
  ["#include <vector>\n#define NDEBUG\n#include <cassert>", ["<vector>"]],
  ["#if 0\n#include <map>\n#endif", []],
  ["// goes on \\\n#include <map>\n#include <set>", ["<set>"]],
  ["/* #include <map> */", []],
])("only the includes that nothing before them can affect are precompiled: %j", (source, headers) => {
  expect(leadingIncludes(source)).toEqual(headers);
});
