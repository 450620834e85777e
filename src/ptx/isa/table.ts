/**
 * Every instruction that Warploom runs, but for `call`.
 *
 * A form is a mnemonic and its operands. In the mnemonic, `{a,b}` is a choice and `?` marks an optional suffix. Scalar
 * types match in order and other suffixes in any order, as with ptxas. An operand is written:
 *
 *     d, p     a result; `p` is a predicate     a, b, …  a source
 *     a:u32    of that type, not the first one  a:2      of the mnemonic's second type
 *     a:wide   twice the first type's width     a:part   an equal share of the first type's width
 *     a+       the register may be wider        a#       a constant
 *     a*4      a vector of four                 a*n      as many as `.v2` or `.x4` says, otherwise one
 *     a~       may have a video selector        d|p      `d`, or a pair
 *     [a]      an address                       <a:f32>  an image, with coordinates of that type
 *     label    labels                           a?       may be left out, with all that follows
 */

const bits = "{b16,b32,b64}";
const integer = "{u16,u32,u64,s16,s32,s64}";
const word = "{u32,s32}";
const long = "{u32,u64,s32,s64}";
const scalar = "{b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64}";
const anyInteger = "{u8,u16,u32,u64,s8,s16,s32,s64}";
const float = "{f16,bf16,f32,f64}";
const half = "{f16,f16x2}";
const bfloat = "{bf16,bf16x2}";
const fp8 = "{e4m3x2,e5m2x2}";
const stored = ["{v2,v4,v8}?.{b8,b16,b32,u8,u16,u32,s8,s16,s32,f32}", "{v2,v4}?.{b64,u64,s64,f64}", "b128"];

const round = "{rn,rz,rm,rp}";
const roundToInteger = "{rni,rzi,rmi,rpi}";
const logic = "{and,or,xor}";
const floatOrder = "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}";

const scope = "{cta,gpu,sys}";
const eviction =
  "{L1::evict_normal,L1::evict_unchanged,L1::evict_first,L1::evict_last,L1::no_allocate}?" +
  ".{L2::evict_normal,L2::evict_first,L2::evict_last}?.L2::cache_hint?";
const prefetchSize = "{L2::64B,L2::128B,L2::256B}?";
const priority = "{L2::evict_last,L2::evict_normal,L2::evict_first,L2::evict_unchanged}";
const atomic = `{relaxed,acquire,release,acq_rel}?.${scope}?.{global,shared}?.L2::cache_hint?`;
const reduction = `{relaxed,release}?.${scope}?.{global,shared}?.L2::cache_hint?`;

const texture = "{1d,2d,3d,a1d,a2d,cube,acube}.v4.{u32,s32,f32}.{s32,f32}";
const surface = "{1d,2d,3d,a1d,a2d}.{v2,v4}?.{b8,b16,b32,b64}.{trap,clamp,zero}";

const wmmaShape = "{m16n16k16,m8n32k16,m32n8k16}";
const wmmaMemory = "sync.aligned?.{row,col}.{global,shared}?";
const wmmaProduct = "wmma.mma.sync.aligned?.{row,col}.{row,col}";
const mma = "mma.sync.aligned.row.col";

const floatArithmetic = (op: string): string[] => [
  `${op}.${round}?.ftz?.sat?.f32 d, a, b`,
  `${op}.${round}?.f64 d, a, b`,
  `${op}.rn?.ftz?.sat?.${half} d, a, b`,
  `${op}.rn?.${bfloat} d, a, b`,
];

const sum = (op: string): string[] => [
  `${op}.${integer} d, a, b`,
  `${op}.sat.s32 d, a, b`,
  `${op}.cc.${long} d, a, b`,
  ...floatArithmetic(op),
];

const sign = (op: string): string[] => [`${op}.{s16,s32,s64,f64,bf16,bf16x2} d, a`, `${op}.ftz?.{f16,f16x2,f32} d, a`];

const extreme = (op: string): string[] => [
  `${op}.{u16,u32,u64,u16x2,s16,s64,f64} d, a, b`,
  `${op}.relu?.{s32,s16x2} d, a, b`,
  `${op}.ftz?.NaN?.{f16,f16x2,f32} d, a, b`,
  `${op}.ftz?.NaN?.xorsign.abs.{f16,f16x2,f32} d, a, b`,
  `${op}.NaN?.${bfloat} d, a, b`,
  `${op}.NaN?.xorsign.abs.${bfloat} d, a, b`,
];

const bitwise = (op: string): string[] => [`${op}.{pred,b16,b32,b64} d, a, b`];

/** Each comparison alone, and combined with a predicate. */
const comparisons = (op: string, ...forms: string[]): string[] =>
  forms.flatMap((form) => [`${op}.${form}`, `${op}.${logic}.${form}, c:pred`]);

const barriers = (op: string, aligned: string): string[] => [
  `${op}.cta?.sync${aligned} a:u32, b:u32?`,
  `${op}.cta?.arrive${aligned} a:u32, b:u32`,
  ...["", "b:u32, "].flatMap((count) => [
    `${op}.cta?.red.popc${aligned}.u32 d, a:u32, ${count}c:pred`,
    `${op}.cta?.red.{and,or}${aligned}.pred d, a:u32, ${count}c`,
  ]),
];

const updates = (head: string, result: string): string[] =>
  [
    `${logic}.{b32,b64}`,
    "add.{u32,s32,u64,f32,f64}",
    "add.noftz.{f16,f16x2,bf16,bf16x2}",
    "add.{v2,v4}.f32",
    "{add,min,max}.noftz.{v2,v4,v8}.{f16,bf16}",
    "{add,min,max}.noftz.{v2,v4}.{f16x2,bf16x2}",
    "{inc,dec}.u32",
    `{min,max}.${long}`,
  ].map((operation) => `${head}.${operation} ${result}[a], b*n, policy:b64?`);

const scalarVideo = (op: string, types: string, mode = ""): string[] => [
  `${op}.${types}${mode} d~:b32, a~:b32, b~:b32, c:b32?`,
  `${op}.${types}${mode}.{add,min,max} d:b32, a~:b32, b~:b32, c:b32`,
];
const videoTypes = `${word}.${word}.${word}`;
const videoArithmetic = (op: string): string[] => scalarVideo(op, videoTypes, ".sat?");
const videoShift = (op: string): string[] => scalarVideo(op, `${word}.${word}.u32`, ".sat?.{clamp,wrap}");
const simdVideo = (op: string): string[] => [`${op}.${videoTypes}.{sat,add}? d~, a~, b~, c`];
const simdComparison = (op: string): string[] => [`${op}.${word}.${word}.{eq,ne,lt,le,gt,ge}.add? d~, a~, b~, c`];

/** A matrix product whose accumulator has `c` registers of `type` and whose factors have `a` and `b`. */
const product = (mnemonic: string, type: string, c: number, a: number, b: number): string => {
  const factor = type === "f64" ? type : "b32";
  return `${mnemonic} d*${c}:${type}, a*${a}:${factor}, b*${b}:${factor}, c*${c}:${type}`;
};

const accumulatorAccess = (suffixes: string, fragment: string): string[] => [
  `wmma.load.c.${wmmaMemory}.${suffixes} d*${fragment}, [a], stride:u32?`,
  `wmma.store.d.${wmmaMemory}.${suffixes} [a], b*${fragment}, stride:u32?`,
];

const factorLoad = (matrices: string, suffixes: string, fragment: string): string =>
  `wmma.load.${matrices}.${wmmaMemory}.${suffixes} d*${fragment}, [a], stride:u32?`;

export const isa = {
  add: [...sum("add"), "add.{u16x2,s16x2} d, a, b"],
  sub: sum("sub"),
  mul: [`mul.{lo,hi}.${integer} d, a, b`, "mul.wide.{u16,u32,s16,s32} d:wide, a, b", ...floatArithmetic("mul")],
  mad: [
    `mad.{lo,hi}.${integer} d, a, b, c`,
    "mad.wide.{u16,u32,s16,s32} d:wide, a, b, c:wide",
    "mad.hi.sat.s32 d, a, b, c",
    `mad.{lo,hi}.cc.${long} d, a, b, c`,
    `mad.${round}.ftz?.sat?.f32 d, a, b, c`,
    `mad.${round}.f64 d, a, b, c`,
  ],
  mul24: [`mul24.{lo,hi}.${word} d, a, b`],
  mad24: [`mad24.{lo,hi}.${word} d, a, b, c`, "mad24.hi.sat.s32 d, a, b, c"],
  sad: [`sad.${integer} d, a, b, c`],
  div: [`div.${integer} d, a, b`, "div.{approx,full,rn,rz,rm,rp}.ftz?.f32 d, a, b", `div.${round}.f64 d, a, b`],
  rem: [`rem.${integer} d, a, b`],
  abs: sign("abs"),
  neg: sign("neg"),
  min: extreme("min"),
  max: extreme("max"),
  popc: ["popc.{b32,b64} d:u32, a"],
  clz: ["clz.{b32,b64} d:u32, a"],
  bfind: [`bfind.shiftamt?.${long} d:u32, a`],
  fns: ["fns.b32 d, mask, base, offset:s32"],
  brev: ["brev.{b32,b64} d, a"],
  bfe: [`bfe.${long} d, a, b:u32, c:u32`],
  bfi: ["bfi.{b32,b64} d, a, b, c:u32, e:u32"],
  szext: [`szext.{clamp,wrap}.${word} d, a, b:u32`],
  bmsk: ["bmsk.{clamp,wrap}.b32 d, a, b"],
  dp4a: [`dp4a.${word}.${word} d, a, b:2, c`],
  dp2a: [`dp2a.{lo,hi}.${word}.${word} d, a, b:2, c`],
  addc: [`addc.cc?.${long} d, a, b`],
  subc: [`subc.cc?.${long} d, a, b`],
  madc: [`madc.{lo,hi}.cc?.${long} d, a, b, c`],

  testp: ["testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64} p, a"],
  copysign: ["copysign.{f32,f64} d, a, b"],
  fma: [
    `fma.${round}.ftz?.sat?.f32 d, a, b, c`,
    `fma.${round}.f64 d, a, b, c`,
    `fma.rn.ftz?.{sat,relu}?.${half} d, a, b, c`,
    `fma.rn.relu?.${bfloat} d, a, b, c`,
  ],
  rcp: ["rcp.{approx,rn,rz,rm,rp}.ftz?.f32 d, a", `rcp.${round}.f64 d, a`, "rcp.approx.ftz.f64 d, a"],
  sqrt: ["sqrt.{approx,rn,rz,rm,rp}.ftz?.f32 d, a", `sqrt.${round}.f64 d, a`],
  rsqrt: ["rsqrt.approx.ftz?.{f32,f64} d, a"],
  sin: ["sin.approx.ftz?.f32 d, a"],
  cos: ["cos.approx.ftz?.f32 d, a"],
  lg2: ["lg2.approx.ftz?.f32 d, a"],
  ex2: ["ex2.approx.ftz?.f32 d, a", `ex2.approx.${half} d, a`, `ex2.approx.ftz.${bfloat} d, a`],
  tanh: ["tanh.approx.{f16,f16x2,bf16,bf16x2,f32} d, a"],

  set: comparisons(
    "set",
    `{eq,ne}.{u32,s32,f32,f16,bf16}.${bits} d, a:2, b:2`,
    `{eq,ne,lt,le,gt,ge}.{u32,s32,f32,f16,bf16}.${integer} d, a:2, b:2`,
    "{lo,ls,hi,hs}.{u32,s32,f32}.{u16,u32,u64} d, a:2, b:2",
    `${floatOrder}.ftz?.{u32,s32,f32,f16}.f32 d, a:2, b:2`,
    `${floatOrder}.{u32,s32,f32,f16,bf16}.f64 d, a:2, b:2`,
    `${floatOrder}.bf16.{f16,f32} d, a:2, b:2`,
    `${floatOrder}.ftz?.{u16,s16,u32,s32,f16}.f16 d, a:2, b:2`,
    `${floatOrder}.{u16,s16,u32,s32,bf16}.bf16 d, a:2, b:2`,
    `${floatOrder}.ftz?.{u32,s32,f16x2}.f16x2 d, a:2, b:2`,
    `${floatOrder}.{u32,s32,bf16x2}.bf16x2 d, a:2, b:2`,
  ),
  setp: comparisons(
    "setp",
    `{eq,ne}.${bits} p|p, a, b`,
    `{eq,ne,lt,le,gt,ge}.${integer} p|p, a, b`,
    "{lo,ls,hi,hs}.{u16,u32,u64} p|p, a, b",
    `${floatOrder}.ftz?.{f16,f16x2,f32} p|p, a, b`,
    `${floatOrder}.{bf16,bf16x2,f64} p|p, a, b`,
  ),
  selp: [`selp.${scalar} d, a, b, c:pred`],
  slct: [`slct.${scalar}.s32 d, a, b, c:2`, `slct.ftz?.${scalar}.f32 d, a, b, c:2`],

  and: bitwise("and"),
  or: bitwise("or"),
  xor: bitwise("xor"),
  not: ["not.{pred,b16,b32,b64} d, a"],
  cnot: [`cnot.${bits} d, a`],
  lop3: ["lop3.b32 d, a, b, c, table#", "lop3.{and,or}.b32 d|p, a, b, c, table#, q:pred"],
  shf: ["shf.{l,r}.{clamp,wrap}.b32 d, a, b, c:u32"],
  shl: [`shl.${bits} d, a, b:u32`],
  shr: [`shr.${bits} d, a, b:u32`, `shr.${integer} d, a, b:u32`],

  mov: [
    `mov.{v2,v4}?.${scalar} d*n, a*n`,
    "mov.{pred,b128} d, a",
    "mov.{b16,b32,b64,b128} d, a*2:part",
    "mov.{b16,b32,b64,b128} d*2:part, a",
    "mov.{b32,b64,b128} d, a*4:part",
    "mov.{b32,b64,b128} d*4:part, a",
  ],
  shfl: ["shfl.sync.{up,down,bfly,idx}.b32 d|p, a, b, c, mask", "shfl.{up,down,bfly,idx}.b32 d|p, a, b, c"],
  prmt: ["prmt.b32.{f4e,b4e,rc8,ecl,ecr,rc16}? d, a, b, c"],
  ld: [
    "weak?.{global,shared,local,const,param}?.{ca,cg,cs,lu,cv}?",
    "global.nc.{ca,cg,cs}?",
    "volatile.{global,shared,local}?",
    `{relaxed,acquire}.${scope}.{global,shared}?`,
    "mmio.relaxed.sys.global?",
  ].flatMap((access) =>
    stored.map((data) => `ld.${access}.${eviction}.${prefetchSize}.${data} d+*n, [a], policy:b64?`),
  ),
  ldu: stored.map((data) => `ldu.global?.${data} d+*n, [a]`),
  st: [
    "weak?.{global,shared,local,param}?.{wb,cg,cs,wt}?",
    "volatile.{global,shared,local}?",
    `{relaxed,release}.${scope}.{global,shared}?`,
    "mmio.relaxed.sys.global?",
  ].flatMap((access) => stored.map((data) => `st.${access}.${eviction}.${data} [a], b+*n, policy:b64?`)),
  prefetch: ["prefetch.{global,local}?.{L1,L2} [a]", "prefetch.global?.{L2::evict_last,L2::evict_normal} [a]"],
  prefetchu: ["prefetchu.L1 [a]"],
  applypriority: ["applypriority.global?.L2::evict_normal [a], size#:u32"],
  discard: ["discard.global?.L2 [a], size#:u32"],
  createpolicy: [
    `createpolicy.fractional.${priority}.{L2::evict_first,L2::evict_unchanged}?.b64 d, fraction:f32?`,
    `createpolicy.range.global?.${priority}.{L2::evict_first,L2::evict_unchanged}?.b64 d, [a], b:u32, c:u32`,
    "createpolicy.cvt.L2.b64 d, a",
  ],
  isspacep: ["isspacep.{global,shared,local,const,param} p, a+:u32"],
  cvta: ["cvta.to?.{global,shared,local,const,param}.u64 d, a"],
  cvt: [
    `cvt.sat?.${anyInteger}.${anyInteger} d+, a+:2`,
    `cvt.${roundToInteger}.ftz?.sat?.${anyInteger}.${float} d+, a+:2`,
    `cvt.${round}.ftz?.sat?.${float}.${anyInteger} d+, a+:2`,
    ...["f16", "bf16", "f32", "f64"].map((type) => `cvt.${roundToInteger}?.ftz?.sat?.${type}.${type} d+, a+:2`),
    "cvt.ftz?.sat?.{f32,f64}.f16 d+, a+:2",
    `cvt.${round}?.ftz?.{f32,f64}.bf16 d+, a+:2`,
    "cvt.ftz?.sat?.f64.f32 d+, a+:2",
    `cvt.${round}.ftz?.sat?.{f16,bf16}.{f32,f64} d+, a+:2`,
    `cvt.${round}.ftz?.sat?.f32.f64 d+, a+:2`,
    `cvt.${round}?.f16.bf16 d, a:2`,
    `cvt.${round}?.bf16.f16 d, a:2`,
    "cvt.{rn,rz}.relu?.satfinite?.{f16,bf16,tf32}.f32 d, a:2",
    "cvt.{rn,rz}.relu?.satfinite?.{f16x2,bf16x2}.f32 d, a:2, b:2",
    "cvt.rna.satfinite?.tf32.f32 d, a:2",
    `cvt.rn.satfinite.relu?.${fp8}.f32 d, a:2, b:2`,
    `cvt.rn.satfinite.relu?.${fp8}.f16x2 d, a:2`,
    `cvt.rn.relu?.f16x2.${fp8} d, a:2`,
    "cvt.pack.sat.{u16,s16}.s32 d:b32, a:s32, b:s32",
    "cvt.pack.sat.{u8,s8}.s32.b32 d:b32, a:s32, b:s32, c:b32",
    "cvt.pack.sat.{u4,s4,u2,s2}.s32.b32 d:b32, a:s32, b:s32, c:b32",
  ],
  cp: [
    ...["", ", sourceSize:u32", ", ignoreSource:pred"].flatMap((source) => [
      `cp.async.{ca,cg}.shared.global.${prefetchSize} [to], [from], size#:u32${source}`,
      `cp.async.{ca,cg}.shared.global.L2::cache_hint.${prefetchSize} [to], [from], size#:u32${source}, policy:b64`,
    ]),
    "cp.async.{commit_group,wait_all}",
    "cp.async.wait_group count#:u32",
    "cp.async.mbarrier.arrive.noinc?.shared?.b64 [a]",
  ],

  tex: [
    `tex.base?.${texture} d*4|p, <a:2>`,
    `tex.level.${texture} d*4|p, <a:2>, level:2`,
    ...[1, 2, 4].map((count) => `tex.grad.${texture} d*4|p, <a:2>, dx*${count}:f32, dy*${count}:f32`),
  ],
  tld4: ["tld4.{r,g,b,a}.{2d,a2d}.v4.{u32,s32,f32}.f32 d*4|p, <a:2>"],
  txq: ["txq.{width,height,depth,array_size,normalized_coords}.b32 d, <a>"],
  suld: [`suld.b.{ca,cg,cs,cv}?.${surface} d+*n, <a:s32>`],
  sust: [`sust.b.{wb,cg,cs,wt}?.${surface} <a:s32>, b+*n`],
  suq: ["suq.{width,height,depth,array_size}.b32 d, <a>"],

  bra: ["bra.uni? label"],
  brx: ["brx.idx.uni? index:u32, labels"],
  ret: ["ret.uni?"],
  exit: ["exit"],

  bar: [...barriers("bar", ""), "bar.warp.sync mask:b32"],
  barrier: barriers("barrier", ".aligned?"),
  membar: ["membar.{cta,gl,sys}", "membar.proxy.alias"],
  fence: [`fence.{sc,acq_rel,acquire,release}?.${scope}`, "fence.proxy.alias"],
  atom: [
    ...updates(`atom.${atomic}`, "d*n, "),
    `atom.${atomic}.exch.{b32,b64,b128} d, [a], b, policy:b64?`,
    `atom.${atomic}.cas.{b16,b32,b64,b128} d, [a], b, c`,
  ],
  red: updates(`red.${reduction}`, ""),
  vote: [
    "vote.sync.{all,any,uni}.pred d, a, mask:b32",
    "vote.sync.ballot.b32 d, a:pred, mask",
    "vote.{all,any,uni}.pred d, a",
    "vote.ballot.b32 d, a:pred",
  ],
  match: ["match.any.sync.{b32,b64} d+:b32, a, mask:b32", "match.all.sync.{b32,b64} d+:b32|p, a, mask:b32"],
  activemask: ["activemask.b32 d"],
  redux: [`redux.sync.{add,min,max}.${word} d, a, mask`, `redux.sync.${logic}.b32 d, a, mask`],
  elect: ["elect.sync d:u32|p, mask:b32"],
  mbarrier: [
    "mbarrier.init.shared?.b64 [a], count:u32",
    "mbarrier.inval.shared?.b64 [a]",
    "mbarrier.{arrive,arrive_drop}.{release,relaxed}?.cta?.shared?.b64 d, [a], count:u32?",
    "mbarrier.{arrive,arrive_drop}.noComplete.release?.cta?.shared?.b64 d, [a], count:u32",
    "mbarrier.test_wait.{acquire,relaxed}?.cta?.shared?.b64 p, [a], state",
    "mbarrier.test_wait.parity.{acquire,relaxed}?.cta?.shared?.b64 p, [a], parity:u32",
    "mbarrier.try_wait.{acquire,relaxed}?.cta?.shared?.b64 p, [a], state, time:u32?",
    "mbarrier.try_wait.parity.{acquire,relaxed}?.cta?.shared?.b64 p, [a], parity:u32, time:u32?",
    "mbarrier.pending_count.b64 d:u32, state",
  ],

  wmma: [
    factorLoad("{a,b}", `${wmmaShape}.f16`, "8:b32"),
    factorLoad("{a,b}", "m16n16k16.{s8,u8}", "2:b32"),
    factorLoad("{a,b}", "m16n16k16.bf16", "4:b32"),
    factorLoad("a", "m8n32k16.{s8,u8}", "1:b32"),
    factorLoad("b", "m8n32k16.{s8,u8}", "4:b32"),
    factorLoad("a", "m32n8k16.{s8,u8}", "4:b32"),
    factorLoad("b", "m32n8k16.{s8,u8}", "1:b32"),
    factorLoad("a", "m8n32k16.bf16", "2:b32"),
    factorLoad("b", "m8n32k16.bf16", "8:b32"),
    factorLoad("a", "m32n8k16.bf16", "8:b32"),
    factorLoad("b", "m32n8k16.bf16", "2:b32"),
    factorLoad("{a,b}", "m16n16k8.tf32", "4:b32"),
    factorLoad("{a,b}", "m8n8k4.f64", "1:f64"),
    factorLoad("{a,b}", "m8n8k32.{s4,u4}", "1:b32"),
    factorLoad("{a,b}", "m8n8k128.b1", "1:b32"),
    ...accumulatorAccess(`${wmmaShape}.f16`, "4:b32"),
    ...accumulatorAccess(`${wmmaShape}.{f32,s32}`, "8"),
    ...accumulatorAccess("m16n16k8.f32", "8"),
    ...accumulatorAccess("m8n8k4.f64", "2"),
    ...accumulatorAccess("{m8n8k32,m8n8k128}.s32", "2"),
    product(`${wmmaProduct}.${wmmaShape}.f16.f16`, "b32", 4, 8, 8),
    product(`${wmmaProduct}.${wmmaShape}.f32.f32`, "f32", 8, 8, 8),
    `${wmmaProduct}.${wmmaShape}.f32.f16 d*8, a*8:b32, b*8:b32, c*4:b32`,
    `${wmmaProduct}.${wmmaShape}.f16.f32 d*4:b32, a*8:b32, b*8:b32, c*8:f32`,
    product(`${wmmaProduct}.m16n16k16.s32.{s8,u8}.{s8,u8}.s32.satfinite?`, "s32", 8, 2, 2),
    product(`${wmmaProduct}.m8n32k16.s32.{s8,u8}.{s8,u8}.s32.satfinite?`, "s32", 8, 1, 4),
    product(`${wmmaProduct}.m32n8k16.s32.{s8,u8}.{s8,u8}.s32.satfinite?`, "s32", 8, 4, 1),
    product(`${wmmaProduct}.m16n16k16.f32.bf16.bf16.f32`, "f32", 8, 4, 4),
    product(`${wmmaProduct}.m8n32k16.f32.bf16.bf16.f32`, "f32", 8, 2, 8),
    product(`${wmmaProduct}.m32n8k16.f32.bf16.bf16.f32`, "f32", 8, 8, 2),
    product(`${wmmaProduct}.m16n16k8.f32.tf32.tf32.f32`, "f32", 8, 4, 4),
    product(`${wmmaProduct}.m8n8k4.${round}?.f64.f64.f64.f64`, "f64", 2, 1, 1),
    product("wmma.mma.sync.aligned.row.col.m8n8k32.s32.{s4,u4}.{s4,u4}.s32.satfinite?", "s32", 2, 1, 1),
    product("wmma.mma.{xor,and}.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", "s32", 2, 1, 1),
  ],
  mma: [
    product("mma.sync.aligned.m8n8k4.{row,col}.{row,col}.f16.f16.f16.f16", "b32", 4, 2, 2),
    product("mma.sync.aligned.m8n8k4.{row,col}.{row,col}.f32.f16.f16.f32", "f32", 8, 2, 2),
    "mma.sync.aligned.m8n8k4.{row,col}.{row,col}.f32.f16.f16.f16 d*8, a*2:b32, b*2:b32, c*4:b32",
    product(`${mma}.m16n8k8.f16.f16.f16.f16`, "b32", 2, 2, 1),
    product(`${mma}.m16n8k16.f16.f16.f16.f16`, "b32", 2, 4, 2),
    ...["f16.f16", "bf16.bf16"].flatMap((factors) => [
      product(`${mma}.m16n8k8.f32.${factors}.f32`, "f32", 4, 2, 1),
      product(`${mma}.m16n8k16.f32.${factors}.f32`, "f32", 4, 4, 2),
    ]),
    product(`${mma}.m16n8k4.f32.tf32.tf32.f32`, "f32", 4, 2, 1),
    product(`${mma}.m16n8k8.f32.tf32.tf32.f32`, "f32", 4, 4, 2),
    product(`${mma}.m16n8k16.f32.{e4m3,e5m2}.{e4m3,e5m2}.f32`, "f32", 4, 2, 1),
    product(`${mma}.m16n8k32.f32.{e4m3,e5m2}.{e4m3,e5m2}.f32`, "f32", 4, 4, 2),
    product(`${mma}.m16n8k16.f16.{e4m3,e5m2}.{e4m3,e5m2}.f16`, "b32", 2, 2, 1),
    product(`${mma}.m16n8k32.f16.{e4m3,e5m2}.{e4m3,e5m2}.f16`, "b32", 2, 4, 2),
    product(`${mma}.m8n8k4.${round}?.f64.f64.f64.f64`, "f64", 2, 1, 1),
    ...[
      [16, "satfinite?.s32.{s8,u8}.{s8,u8}.s32"] as const,
      [32, "satfinite?.s32.{s4,u4}.{s4,u4}.s32"] as const,
      [128, "s32.b1.b1.s32.{xor,and}.popc"] as const,
    ].flatMap(([k, types]) => [
      product(`${mma}.m8n8k${k}.${types}`, "s32", 2, 1, 1),
      product(`${mma}.m16n8k${k}.${types}`, "s32", 4, 2, 1),
      product(`${mma}.m16n8k${2 * k}.${types}`, "s32", 4, 4, 2),
    ]),
  ],
  ldmatrix: ["ldmatrix.sync.aligned.m8n8.{x1,x2,x4}.trans?.shared?.b16 d*n:b32, [a]"],
  stmatrix: ["stmatrix.sync.aligned.m8n8.{x1,x2,x4}.trans?.shared?.b16 [a], b*n:b32"],
  movmatrix: ["movmatrix.sync.aligned.m8n8.trans.b16 d:b32, a:b32"],

  stacksave: ["stacksave.{u32,u64} d"],
  stackrestore: ["stackrestore.{u32,u64} a"],
  alloca: ["alloca.{u32,u64} d, size, alignment#:u32?"],

  vadd: videoArithmetic("vadd"),
  vsub: videoArithmetic("vsub"),
  vabsdiff: videoArithmetic("vabsdiff"),
  vmin: videoArithmetic("vmin"),
  vmax: videoArithmetic("vmax"),
  vshl: videoShift("vshl"),
  vshr: videoShift("vshr"),
  vmad: [`vmad.${videoTypes}.po?.sat?.{shr7,shr15}? d, a~, b~, c~`],
  vset: scalarVideo("vset", `${word}.${word}`, ".{eq,ne,lt,le,gt,ge}"),
  vadd2: simdVideo("vadd2"),
  vsub2: simdVideo("vsub2"),
  vavrg2: simdVideo("vavrg2"),
  vabsdiff2: simdVideo("vabsdiff2"),
  vmin2: simdVideo("vmin2"),
  vmax2: simdVideo("vmax2"),
  vset2: simdComparison("vset2"),
  vadd4: simdVideo("vadd4"),
  vsub4: simdVideo("vsub4"),
  vavrg4: simdVideo("vavrg4"),
  vabsdiff4: simdVideo("vabsdiff4"),
  vmin4: simdVideo("vmin4"),
  vmax4: simdVideo("vmax4"),
  vset4: simdComparison("vset4"),

  brkpt: ["brkpt"],
  nanosleep: ["nanosleep.u32 time"],
  pmevent: ["pmevent.mask? event#:u32"],
  trap: ["trap"],
} satisfies Record<string, string[]>;

export type Opcode = keyof typeof isa;

export const isOpcode = (name: string): name is Opcode => Object.hasOwn(isa, name);
