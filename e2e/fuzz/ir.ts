import { readFileSync } from "node:fs";
import { lowerToPtx } from "../../src/llvm/index.ts";
import type { Reader } from "./fuzzer.ts";

/** The first two are what the built-in compiler makes of specimen.cu. The last has what clang seldom writes. */
const SEEDS = ["specimen.ll", "specimen-debug.ll", "rare-forms.ll"];

export const ir: Reader = {
  seeds: () => SEEDS.map((name) => readFileSync(`e2e/llvm/${name}`)),
  words: [
    ...`define declare alias global constant external type opaque distinct void label metadata ptr i1 i7 i16 i64 i128
      i4096 half bfloat float double fp128 undef poison zeroinitializer splat true load store alloca getelementptr phi
      select switch br ret unreachable invoke call asm icmp fcmp sdiv shl fadd bitcast addrspacecast ptrtoint fptosi
      atomicrmw cmpxchg volatile atomic align addrspace(3) addrspace(5) byval(i8) ... %0 %9 @specimen !0 !30 !dbg #0
      !{} {} < > = x scope: inlinedAt: baseType: DW_OP_deref memcpy fshl ctlz`.split(/\s+/),
    ...["<4 x i1>", "<2 x ptr>", "[0 x i8]", "[4294967296 x {}]", "{ i8, float }"],
  ],
  read: (input) => lowerToPtx(Buffer.from(input).toString()),
};
