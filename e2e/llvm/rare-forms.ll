; Forms that clang seldom writes, as a seed for the fuzzer.
target triple = "nvptx64-nvidia-cuda"
%packed = type <{ i8, ptr }>
@bytes = addrspace(4) constant [3 x i8] c"a\00\\", align 1
@odd = global %packed <{ i8 1, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @bytes to ptr), i64 2) }>
@other = alias i32 (i32, ...), ptr @sum

define i32 @sum(i32 %n, ...) {
  %list = alloca ptr, align 8
  %room = alloca i32, i32 %n, align 4
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.memset.p0.i32(ptr align 4 %room, i8 1, i32 %n, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %room, ptr %list, i64 8, i1 false)
  ret i32 %n
}

define ptx_kernel void @rare(ptr %p, ptr byval(%packed) %s, <4 x half> %v, i128 %w) {
entry:
  %a = shufflevector <4 x half> %v, <4 x half> splat (half 0xH3C00), <2 x i32> <i32 0, i32 5>
  %b = fmul contract <2 x half> %a, %a
  %c = fsub contract <2 x half> %b, %a
  %d = atomicrmw fadd ptr %p, <2 x half> %c syncscope("block") acq_rel, align 4
  %e = bitcast <2 x half> %d to i32
  %f = call i32 (i32, ...) @other(i32 %e, double 1.500000e+00, i128 %w)
  %g = insertelement <4 x half> %v, half 0xH0000, i32 %f
  %h = fcmp ult <4 x half> %g, %v
  %i = select <4 x i1> %h, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> zeroinitializer
  %j = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %i)
  %k = cmpxchg ptr %p, i8 %j, i8 7 acquire monotonic, align 1
  %l = extractvalue { i8, i1 } %k, 1
  br i1 %l, label %wide, label %done
wide:
  %m = sdiv i128 %w, 1000
  %n = call i128 @llvm.fshl.i128(i128 %m, i128 %w, i128 %m)
  %o = sitofp i128 %n to float
  %q = call { float, i32 } @llvm.frexp.f32.i32(float %o)
  store { float, i32 } %q, ptr %p, align 8
  %r = call i1 @llvm.is.fpclass.f32(float %o, i32 519)
  %t = call { i32, i16 } asm "mov.b32 $0, $2; mov.b16 $1, $3;", "=r,=h,0,n"(i32 %f, i16 3)
  %u = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 -1, i32 %f, i32 1, i32 0)
  %x = call { <2 x half>, <2 x half> } @llvm.nvvm.mma.m16n8k8.row.col.f16.f16(<2 x half> %a, <2 x half> %a, <2 x half> %b, <2 x half> %c, <2 x half> %c)
  switch i32 %f, label %done [ i32 1, label %wide i32 2, label %wide i32 3, label %done i32 5, label %wide ]
done:
  %y = phi ptr [ %s, %entry ], [ @odd, %wide ]
  %z = load atomic i8, ptr %y seq_cst, align 1
  fence syncscope("device") release
  ret void
}
