source_filename = "e2e/llvm/specimen.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%"struct.geo::Point" = type { float, float }
%struct.Pair = type { [2 x i32] }
%struct.Node = type { %struct.Tagged, %"struct.geo::Point", i8, ptr }
%struct.Tagged = type { i16 }
%printf_args = type { i32 }

@scale = addrspace(4) externally_initialized constant float 2.500000e+00, align 4
@_ZZ8specimenE4tile = internal unnamed_addr addrspace(3) global [2 x [4 x float]] undef, align 4
@points = external local_unnamed_addr addrspace(3) global [0 x %"struct.geo::Point"], align 4
@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @scale to ptr)], section "llvm.metadata"

define dso_local void @_Z6pairOfi(ptr dead_on_unwind noalias writable writeonly sret(%struct.Pair) align 4 captures(none) initializes((0, 8)) %0, i32 %1) local_unnamed_addr #0 !dbg !8 {
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !12
  store i32 2, ptr %3, align 4, !dbg !12
  store i32 %1, ptr %0, align 4, !dbg !17
  ret void, !dbg !18
}

define dso_local ptx_kernel void @specimen(ptr captures(none) %0, i32 %1) local_unnamed_addr #1 !dbg !19 {
  %3 = alloca %struct.Node, align 8
  %4 = alloca %struct.Pair, align 4
  %5 = alloca %printf_args, align 8
  %6 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !20
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #7, !dbg !24
  store i16 7, ptr %3, align 8, !dbg !25
  %7 = getelementptr inbounds nuw i8, ptr %3, i64 4, !dbg !26
  store float 1.500000e+00, ptr %7, align 4, !dbg !27
  %8 = getelementptr inbounds nuw i8, ptr %3, i64 8, !dbg !27
  store float 2.000000e+00, ptr %8, align 8, !dbg !27
  %9 = getelementptr inbounds nuw i8, ptr %3, i64 12, !dbg !26
  store i8 -11, ptr %9, align 4, !dbg !26
  %10 = getelementptr inbounds nuw i8, ptr %3, i64 16, !dbg !26
  store ptr %3, ptr %10, align 8, !dbg !26
  %11 = uitofp nneg i32 %6 to float, !dbg !28
  %12 = load float, ptr addrspacecast (ptr addrspace(4) @scale to ptr), align 4, !dbg !29
  %13 = fmul contract float %12, %11, !dbg !30
  %14 = zext nneg i32 %6 to i64, !dbg !31
  %15 = getelementptr inbounds nuw float, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(3) @_ZZ8specimenE4tile to ptr), i64 16), i64 %14, !dbg !31
  store float %13, ptr %15, align 4, !dbg !32
  %16 = getelementptr inbounds nuw %"struct.geo::Point", ptr addrspacecast (ptr addrspace(3) @points to ptr), i64 %14, !dbg !33
  %17 = load i64, ptr %7, align 4, !dbg !34
  store i64 %17, ptr %16, align 4, !dbg !34
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !dbg !35
  %18 = icmp sgt i32 %1, 0, !dbg !36
  br i1 %18, label %22, label %19, !dbg !37

19:
  %20 = getelementptr inbounds nuw i8, ptr %0, i64 4, !dbg !38
  %21 = load i32, ptr %20, align 4, !dbg !38
  switch i32 %21, label %58 [
    i32 0, label %36
    i32 1, label %45
    i32 5, label %56
  ], !dbg !39

22:
  %23 = phi i32 [ %34, %22 ], [ 0, %2 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #7, !dbg !40
  call void @_Z6pairOfi(ptr dead_on_unwind nonnull writable sret(%struct.Pair) align 4 %4, i32 9) #7, !dbg !40
  %24 = load i32, ptr %4, align 4, !dbg !40
  %25 = load i8, ptr %9, align 4, !dbg !41
  %26 = ashr i8 %25, 3, !dbg !41
  %27 = sext i8 %26 to i32, !dbg !41
  %28 = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %27, i32 1, i32 31), !dbg !42
  %29 = shl nuw i32 %23, 1, !dbg !43
  %30 = add i32 %29, 20, !dbg !43
  %31 = add nsw i32 %30, %24, !dbg !46
  %32 = add nsw i32 %31, %28, !dbg !47
  %33 = atomicrmw add ptr %0, i32 %32 seq_cst, align 4, !dbg !48
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7, !dbg !48
  %34 = add nuw nsw i32 %23, 1, !dbg !49
  %35 = icmp eq i32 %34, %1, !dbg !36
  br i1 %35, label %19, label %22, !dbg !37, !llvm.loop !50

36:
  %37 = sext i32 %1 to i128, !dbg !53
  %38 = getelementptr inbounds nuw i8, ptr %0, i64 12, !dbg !54
  %39 = load i32, ptr %38, align 4, !dbg !54
  %40 = sext i32 %39 to i128, !dbg !54
  %41 = mul nsw i128 %40, %37, !dbg !55
  %42 = lshr i128 %41, 70, !dbg !56
  %43 = trunc i128 %42 to i32, !dbg !57
  %44 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !58
  store i32 %43, ptr %44, align 4, !dbg !59
  br label %58, !dbg !60

45:
  %46 = sext i32 %1 to i64, !dbg !61
  %47 = getelementptr inbounds float, ptr getelementptr inbounds nuw (i8, ptr addrspacecast (ptr addrspace(3) @_ZZ8specimenE4tile to ptr), i64 16), i64 %46, !dbg !61
  %48 = load float, ptr %47, align 4, !dbg !61
  %49 = call contract float @llvm.nvvm.sqrt.rn.f(float %48), !dbg !62
  %50 = getelementptr inbounds %"struct.geo::Point", ptr addrspacecast (ptr addrspace(3) @points to ptr), i64 %46, !dbg !63
  %51 = getelementptr inbounds nuw i8, ptr %50, i64 4, !dbg !64
  %52 = load float, ptr %51, align 4, !dbg !64
  %53 = fmul contract float %49, %52, !dbg !65
  %54 = fptosi float %53 to i32, !dbg !62
  %55 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !66
  store i32 %54, ptr %55, align 4, !dbg !67
  br label %58, !dbg !68

56:
  store i32 -3, ptr %5, align 8, !dbg !69
  %57 = call i32 @vprintf(ptr nonnull @.str, ptr nonnull %5) #7, !dbg !69
  br label %58, !dbg !70

58:
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #7, !dbg !71
  ret void, !dbg !71
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

declare i32 @vprintf(ptr, ptr) local_unnamed_addr

declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #4

declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32) #5

declare float @llvm.nvvm.sqrt.rn.f(float) #6

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { convergent mustprogress noinline norecurse nounwind }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { convergent nocallback nounwind }
attributes #4 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { convergent nocallback nounwind memory(inaccessiblemem: readwrite) }
attributes #6 = { mustprogress nocallback nofree nosync nounwind willreturn memory(none) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!5}

!5 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !6, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!6 = !DIFile(filename: "e2e/llvm/e2e/llvm/specimen.cu", directory: ".")
!8 = distinct !DISubprogram(name: "pairOf", scope: !9, file: !9, line: 20, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!9 = !DIFile(filename: "e2e/llvm/specimen.cu", directory: ".")
!12 = !DILocation(line: 15, column: 28, scope: !13, inlinedAt: !14)
!13 = distinct !DISubprogram(name: "Pair", scope: !9, file: !9, line: 15, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!14 = distinct !DILocation(line: 15, column: 35, scope: !15, inlinedAt: !16)
!15 = distinct !DISubprogram(name: "Pair", scope: !9, file: !9, line: 15, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!16 = distinct !DILocation(line: 21, column: 8, scope: !8)
!17 = !DILocation(line: 22, column: 17, scope: !8)
!18 = !DILocation(line: 23, column: 3, scope: !8)
!19 = distinct !DISubprogram(name: "specimen", scope: !9, file: !9, line: 31, scopeLine: 31, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!20 = !DILocation(line: 53, column: 27, scope: !21, inlinedAt: !23)
!21 = distinct !DISubprogram(name: "__fetch_builtin_x", scope: !22, file: !22, line: 53, scopeLine: 53, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!22 = !DIFile(filename: "/.warploom/clang/__clang_cuda_builtin_vars.h", directory: "")
!23 = distinct !DILocation(line: 34, column: 11, scope: !19)
!24 = !DILocation(line: 35, column: 3, scope: !19)
!25 = !DILocation(line: 35, column: 16, scope: !19)
!26 = !DILocation(line: 35, column: 15, scope: !19)
!27 = !DILocation(line: 35, column: 21, scope: !19)
!28 = !DILocation(line: 38, column: 12, scope: !19)
!29 = !DILocation(line: 38, column: 16, scope: !19)
!30 = !DILocation(line: 38, column: 14, scope: !19)
!31 = !DILocation(line: 38, column: 3, scope: !19)
!32 = !DILocation(line: 38, column: 10, scope: !19)
!33 = !DILocation(line: 39, column: 3, scope: !19)
!34 = !DILocation(line: 39, column: 13, scope: !19)
!35 = !DILocation(line: 40, column: 3, scope: !19)
!36 = !DILocation(line: 41, column: 21, scope: !19)
!37 = !DILocation(line: 41, column: 3, scope: !19)
!38 = !DILocation(line: 45, column: 11, scope: !19)
!39 = !DILocation(line: 45, column: 3, scope: !19)
!40 = !DILocation(line: 43, column: 24, scope: !19)
!41 = !DILocation(line: 43, column: 70, scope: !19)
!42 = !DILocation(line: 43, column: 45, scope: !19)
!43 = !DILocation(line: 27, column: 19, scope: !44, inlinedAt: !45)
!44 = distinct !DISubprogram(name: "twice", scope: !9, file: !9, line: 26, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !5)
!45 = distinct !DILocation(line: 42, column: 13, scope: !19)
!46 = !DILocation(line: 43, column: 22, scope: !19)
!47 = !DILocation(line: 43, column: 43, scope: !19)
!48 = !DILocation(line: 43, column: 5, scope: !19)
!49 = !DILocation(line: 41, column: 31, scope: !19)
!50 = distinct !{!50, !37, !51, !52}
!51 = !DILocation(line: 44, column: 3, scope: !19)
!52 = !{!"llvm.loop.mustprogress"}
!53 = !DILocation(line: 46, column: 32, scope: !19)
!54 = !DILocation(line: 46, column: 40, scope: !19)
!55 = !DILocation(line: 46, column: 38, scope: !19)
!56 = !DILocation(line: 46, column: 47, scope: !19)
!57 = !DILocation(line: 46, column: 22, scope: !19)
!58 = !DILocation(line: 46, column: 13, scope: !19)
!59 = !DILocation(line: 46, column: 20, scope: !19)
!60 = !DILocation(line: 46, column: 54, scope: !19)
!61 = !DILocation(line: 47, column: 28, scope: !19)
!62 = !DILocation(line: 47, column: 22, scope: !19)
!63 = !DILocation(line: 47, column: 42, scope: !19)
!64 = !DILocation(line: 47, column: 56, scope: !19)
!65 = !DILocation(line: 47, column: 40, scope: !19)
!66 = !DILocation(line: 47, column: 13, scope: !19)
!67 = !DILocation(line: 47, column: 20, scope: !19)
!68 = !DILocation(line: 47, column: 59, scope: !19)
!69 = !DILocation(line: 48, column: 13, scope: !19)
!70 = !DILocation(line: 49, column: 3, scope: !19)
!71 = !DILocation(line: 50, column: 1, scope: !19)
