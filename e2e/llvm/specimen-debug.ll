source_filename = "e2e/llvm/specimen.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.__cuda_builtin_threadIdx_t = type { i8 }
%"struct.geo::Point" = type { float, float }
%struct.Pair = type { [2 x i32] }
%struct.Node = type { %struct.Tagged, %"struct.geo::Point", i8, ptr }
%struct.Tagged = type { i16 }
%printf_args = type { i32 }

$_ZN4PairC1Ev = comdat any

$_ZN4PairC2Ev = comdat any

@scale = addrspace(4) externally_initialized constant float 2.500000e+00, align 4, !dbg !0
@_ZZ8specimenE4tile = internal addrspace(3) global [2 x [4 x float]] undef, align 4, !dbg !18
@threadIdx = extern_weak addrspace(1) global %struct.__cuda_builtin_threadIdx_t, align 1
@points = external addrspace(3) global [0 x %"struct.geo::Point"], align 4
@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1, !dbg !30
@llvm.compiler.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @scale to ptr)], section "llvm.metadata"

define dso_local void @_Z6pairOfi(ptr dead_on_unwind noalias writable sret(%struct.Pair) align 4 %0, i32 noundef %1) #0 !dbg !42 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !59, !DIExpression(), !60)
    #dbg_declare(ptr %3, !61, !DIExpression(DW_OP_deref), !62)
  call void @_ZN4PairC1Ev(ptr noundef nonnull align 4 dereferenceable(8) %0) #8, !dbg !62
  %5 = load i32, ptr %4, align 4, !dbg !63
  %6 = getelementptr inbounds nuw %struct.Pair, ptr %0, i32 0, i32 0, !dbg !64
  %7 = getelementptr inbounds [2 x i32], ptr %6, i64 0, i64 0, !dbg !65
  store i32 %5, ptr %7, align 4, !dbg !66
  ret void, !dbg !67
}

define linkonce_odr void @_ZN4PairC1Ev(ptr noundef nonnull align 4 dereferenceable(8) %0) unnamed_addr #0 comdat align 2 !dbg !68 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !69, !DIExpression(), !71)
  %3 = load ptr, ptr %2, align 8
  call void @_ZN4PairC2Ev(ptr noundef nonnull align 4 dereferenceable(8) %3) #8, !dbg !72
  ret void, !dbg !73
}

define dso_local ptx_kernel void @specimen(ptr noundef %0, i32 noundef %1) #1 !dbg !20 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca float, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca i32, align 4
  %11 = alloca i32, align 4
  %12 = alloca [1 x i32], align 4
  %13 = alloca ptr, align 8
  %14 = alloca ptr, align 8
  %15 = alloca ptr, align 8
  %16 = alloca ptr, align 8
  %17 = alloca float, align 4
  %18 = alloca i32, align 4
  %19 = alloca i32, align 4
  %20 = alloca i32, align 4
  %21 = alloca i32, align 4
  %22 = alloca ptr, align 8
  %23 = alloca i32, align 4
  %24 = alloca i32, align 4
  %25 = alloca i32, align 4
  %26 = alloca ptr, align 8
  %27 = alloca i32, align 4
  %28 = alloca i32, align 4
  %29 = alloca %struct.Node, align 8
  %30 = alloca i32, align 4
  %31 = alloca ptr, align 8
  %32 = alloca i32, align 4
  %33 = alloca i32, align 4
  %34 = alloca %struct.Pair, align 4
  %35 = alloca %printf_args, align 8
  store ptr %0, ptr %26, align 8
    #dbg_declare(ptr %26, !74, !DIExpression(), !75)
  store i32 %1, ptr %27, align 4
    #dbg_declare(ptr %27, !76, !DIExpression(), !77)
    #dbg_declare(ptr %28, !78, !DIExpression(), !79)
  %36 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !80
  store i32 %36, ptr %28, align 4, !dbg !79
    #dbg_declare(ptr %29, !128, !DIExpression(), !145)
  %37 = getelementptr inbounds nuw %struct.Tagged, ptr %29, i32 0, i32 0, !dbg !146
  store i16 7, ptr %37, align 8, !dbg !146
  %38 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 1, !dbg !147
  %39 = getelementptr inbounds nuw %"struct.geo::Point", ptr %38, i32 0, i32 0, !dbg !148
  store float 1.500000e+00, ptr %39, align 4, !dbg !148
  %40 = getelementptr inbounds nuw %"struct.geo::Point", ptr %38, i32 0, i32 1, !dbg !148
  store float 2.000000e+00, ptr %40, align 4, !dbg !148
  %41 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 2, !dbg !147
  %42 = load i8, ptr %41, align 4, !dbg !147
  %43 = and i8 %42, -8, !dbg !147
  %44 = or i8 %43, 5, !dbg !147
  store i8 %44, ptr %41, align 4, !dbg !147
  %45 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 2, !dbg !147
  %46 = load i8, ptr %45, align 4, !dbg !147
  %47 = and i8 %46, 7, !dbg !147
  %48 = or i8 %47, -16, !dbg !147
  store i8 %48, ptr %45, align 4, !dbg !147
  %49 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 3, !dbg !147
  store ptr %29, ptr %49, align 8, !dbg !147
    #dbg_declare(ptr %30, !149, !DIExpression(), !150)
  store i32 -3, ptr %30, align 4, !dbg !150
    #dbg_declare(ptr %31, !151, !DIExpression(), !153)
  store ptr getelementptr inbounds ([2 x [4 x float]], ptr addrspacecast (ptr addrspace(3) @_ZZ8specimenE4tile to ptr), i64 0, i64 1), ptr %31, align 8, !dbg !153
  %50 = load i32, ptr %28, align 4, !dbg !154
  %51 = sitofp i32 %50 to float, !dbg !154
  %52 = load float, ptr addrspacecast (ptr addrspace(4) @scale to ptr), align 4, !dbg !155
  %53 = fmul contract float %51, %52, !dbg !156
  %54 = load ptr, ptr %31, align 8, !dbg !157
  %55 = load i32, ptr %28, align 4, !dbg !158
  %56 = sext i32 %55 to i64, !dbg !157
  %57 = getelementptr inbounds float, ptr %54, i64 %56, !dbg !157
  store float %53, ptr %57, align 4, !dbg !159
  %58 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 1, !dbg !160
  %59 = load i32, ptr %28, align 4, !dbg !161
  %60 = sext i32 %59 to i64, !dbg !162
  %61 = getelementptr inbounds [0 x %"struct.geo::Point"], ptr addrspacecast (ptr addrspace(3) @points to ptr), i64 0, i64 %60, !dbg !162
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %61, ptr align 4 %58, i64 8, i1 false), !dbg !163
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !dbg !164
    #dbg_declare(ptr %32, !165, !DIExpression(), !167)
  store i32 0, ptr %32, align 4, !dbg !167
  br label %62, !dbg !168

62:
  %63 = load i32, ptr %32, align 4, !dbg !169
  %64 = load i32, ptr %27, align 4, !dbg !171
  %65 = icmp slt i32 %63, %64, !dbg !172
  br i1 %65, label %66, label %119, !dbg !173

66:
    #dbg_declare(ptr %33, !174, !DIExpression(), !176)
  %67 = load i32, ptr %32, align 4, !dbg !177
  %68 = add nsw i32 %67, 10, !dbg !178
  store i32 %68, ptr %24, align 4
    #dbg_declare(ptr %24, !179, !DIExpression(), !183)
    #dbg_declare(ptr %25, !185, !DIExpression(), !186)
  %69 = load i32, ptr %24, align 4, !dbg !187
  %70 = mul nsw i32 2, %69, !dbg !188
  store i32 %70, ptr %25, align 4, !dbg !186
  %71 = load i32, ptr %25, align 4, !dbg !189
  store i32 %71, ptr %33, align 4, !dbg !176
  %72 = load ptr, ptr %26, align 8, !dbg !190
  %73 = load i32, ptr %33, align 4, !dbg !191
  call void @_Z6pairOfi(ptr dead_on_unwind writable sret(%struct.Pair) align 4 %34, i32 noundef 9) #8, !dbg !192
  %74 = getelementptr inbounds nuw %struct.Pair, ptr %34, i32 0, i32 0, !dbg !193
  %75 = getelementptr inbounds [2 x i32], ptr %74, i64 0, i64 0, !dbg !192
  %76 = load i32, ptr %75, align 4, !dbg !192
  %77 = add nsw i32 %73, %76, !dbg !194
  %78 = getelementptr inbounds nuw %struct.Node, ptr %29, i32 0, i32 2, !dbg !195
  %79 = load i8, ptr %78, align 4, !dbg !195
  %80 = ashr i8 %79, 3, !dbg !195
  %81 = sext i8 %80 to i32, !dbg !195
  store i32 15, ptr %18, align 4, !dbg !196
  store i32 %81, ptr %19, align 4, !dbg !196
  store i32 1, ptr %20, align 4, !dbg !196
  store i32 32, ptr %21, align 4, !dbg !196
  %82 = load i32, ptr %18, align 4, !dbg !196
  %83 = load i32, ptr %19, align 4, !dbg !196
  %84 = load i32, ptr %20, align 4, !dbg !196
  %85 = load i32, ptr %21, align 4, !dbg !196
  store i32 %82, ptr %6, align 4, !dbg !196
  store i32 %83, ptr %7, align 4, !dbg !196
  store i32 %84, ptr %8, align 4, !dbg !196
  store i32 %85, ptr %9, align 4, !dbg !196
  store i32 1, ptr %10, align 4, !dbg !196
  %86 = load i32, ptr %9, align 4, !dbg !196
  %87 = sub nsw i32 32, %86, !dbg !196
  %88 = shl i32 %87, 8, !dbg !196
  %89 = or i32 %88, 31, !dbg !196
  store i32 %89, ptr %11, align 4, !dbg !196
  call void @llvm.memset.p0.i64(ptr align 4 %12, i8 0, i64 4, i1 false), !dbg !196
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %12, ptr align 1 %7, i64 4, i1 false), !dbg !196
  store ptr %12, ptr %13, align 8, !dbg !196
  %90 = load ptr, ptr %13, align 8, !dbg !196, !nonnull !24, !align !197
  store ptr %90, ptr %14, align 8, !dbg !196
  %91 = load ptr, ptr %13, align 8, !dbg !196, !nonnull !24, !align !197
  %92 = getelementptr inbounds i32, ptr %91, i64 1, !dbg !196
  store ptr %92, ptr %15, align 8, !dbg !196
  br label %93, !dbg !196

93:
  %94 = load ptr, ptr %14, align 8, !dbg !196
  %95 = load ptr, ptr %15, align 8, !dbg !196
  %96 = icmp ne ptr %94, %95, !dbg !196
  br i1 %96, label %97, label %108, !dbg !196

97:
  %98 = load ptr, ptr %14, align 8, !dbg !196
  store ptr %98, ptr %16, align 8, !dbg !196
  %99 = load i32, ptr %6, align 4, !dbg !196
  %100 = load ptr, ptr %16, align 8, !dbg !196, !nonnull !24, !align !197
  %101 = load i32, ptr %100, align 4, !dbg !196
  %102 = load i32, ptr %8, align 4, !dbg !196
  %103 = load i32, ptr %11, align 4, !dbg !196
  %104 = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 %99, i32 %101, i32 %102, i32 %103), !dbg !196
  %105 = load ptr, ptr %16, align 8, !dbg !196, !nonnull !24, !align !197
  store i32 %104, ptr %105, align 4, !dbg !196
  %106 = load ptr, ptr %14, align 8, !dbg !196
  %107 = getelementptr inbounds nuw i32, ptr %106, i32 1, !dbg !196
  store ptr %107, ptr %14, align 8, !dbg !196
  br label %93, !dbg !196, !llvm.loop !198

108:
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %7, ptr align 4 %12, i64 4, i1 false), !dbg !196
  %109 = load i32, ptr %7, align 4, !dbg !196
  %110 = add nsw i32 %77, %109, !dbg !200
  store ptr %72, ptr %22, align 8, !dbg !201
  store i32 %110, ptr %23, align 4, !dbg !201
  %111 = load ptr, ptr %22, align 8, !dbg !201
  %112 = load i32, ptr %23, align 4, !dbg !201
  store ptr %111, ptr %3, align 8, !dbg !201
  store i32 %112, ptr %4, align 4, !dbg !201
  %113 = load ptr, ptr %3, align 8, !dbg !201
  %114 = load i32, ptr %4, align 4, !dbg !201
  %115 = atomicrmw add ptr %113, i32 %114 seq_cst, align 4, !dbg !201
  br label %116, !dbg !202

116:
  %117 = load i32, ptr %32, align 4, !dbg !203
  %118 = add nsw i32 %117, 1, !dbg !203
  store i32 %118, ptr %32, align 4, !dbg !203
  br label %62, !dbg !204, !llvm.loop !205

119:
  %120 = load ptr, ptr %26, align 8, !dbg !208
  %121 = getelementptr inbounds i32, ptr %120, i64 1, !dbg !208
  %122 = load i32, ptr %121, align 4, !dbg !208
  switch i32 %122, label %157 [
    i32 0, label %123
    i32 1, label %135
    i32 5, label %153
  ], !dbg !209

123:
  %124 = load i32, ptr %27, align 4, !dbg !210
  %125 = sext i32 %124 to i128, !dbg !210
  %126 = load ptr, ptr %26, align 8, !dbg !212
  %127 = getelementptr inbounds i32, ptr %126, i64 3, !dbg !212
  %128 = load i32, ptr %127, align 4, !dbg !212
  %129 = sext i32 %128 to i128, !dbg !212
  %130 = mul nsw i128 %125, %129, !dbg !213
  %131 = ashr i128 %130, 70, !dbg !214
  %132 = trunc i128 %131 to i32, !dbg !215
  %133 = load ptr, ptr %26, align 8, !dbg !216
  %134 = getelementptr inbounds i32, ptr %133, i64 2, !dbg !216
  store i32 %132, ptr %134, align 4, !dbg !217
  br label %157, !dbg !218

135:
  %136 = load ptr, ptr %31, align 8, !dbg !219
  %137 = load i32, ptr %27, align 4, !dbg !220
  %138 = sext i32 %137 to i64, !dbg !219
  %139 = getelementptr inbounds float, ptr %136, i64 %138, !dbg !219
  %140 = load float, ptr %139, align 4, !dbg !219
  store float %140, ptr %17, align 4, !dbg !221
  %141 = load float, ptr %17, align 4, !dbg !221
  store float %141, ptr %5, align 4, !dbg !221
  %142 = load float, ptr %5, align 4, !dbg !221
  %143 = call contract float @llvm.nvvm.sqrt.rn.f(float %142), !dbg !221
  %144 = load i32, ptr %27, align 4, !dbg !222
  %145 = sext i32 %144 to i64, !dbg !223
  %146 = getelementptr inbounds [0 x %"struct.geo::Point"], ptr addrspacecast (ptr addrspace(3) @points to ptr), i64 0, i64 %145, !dbg !223
  %147 = getelementptr inbounds nuw %"struct.geo::Point", ptr %146, i32 0, i32 1, !dbg !224
  %148 = load float, ptr %147, align 4, !dbg !224
  %149 = fmul contract float %143, %148, !dbg !225
  %150 = fptosi float %149 to i32, !dbg !221
  %151 = load ptr, ptr %26, align 8, !dbg !226
  %152 = getelementptr inbounds i32, ptr %151, i64 2, !dbg !226
  store i32 %150, ptr %152, align 4, !dbg !227
  br label %157, !dbg !228

153:
  %154 = load i32, ptr %30, align 4, !dbg !229
  %155 = getelementptr inbounds nuw %printf_args, ptr %35, i32 0, i32 0, !dbg !230
  store i32 %154, ptr %155, align 4, !dbg !230
  %156 = call i32 @vprintf(ptr @.str, ptr %35), !dbg !230
  br label %157, !dbg !231

157:
  ret void, !dbg !232
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #3

declare i32 @vprintf(ptr, ptr)

define linkonce_odr void @_ZN4PairC2Ev(ptr noundef nonnull align 4 dereferenceable(8) %0) unnamed_addr #0 comdat align 2 !dbg !233 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !234, !DIExpression(), !235)
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Pair, ptr %3, i32 0, i32 0, !dbg !236
  store i32 1, ptr %4, align 4, !dbg !237
  %5 = getelementptr inbounds i32, ptr %4, i64 1, !dbg !237
  store i32 2, ptr %5, align 4, !dbg !237
  ret void, !dbg !238
}

declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #4

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #5

declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32) #6

declare float @llvm.nvvm.sqrt.rn.f(float) #7

attributes #0 = { convergent mustprogress noinline nounwind optnone }
attributes #1 = { convergent mustprogress noinline norecurse nounwind optnone }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { convergent nocallback nounwind }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { convergent nocallback nounwind memory(inaccessiblemem: readwrite) }
attributes #7 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #8 = { convergent nounwind }

!llvm.dbg.cu = !{!2}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "scale", scope: !2, file: !6, line: 18, type: !26, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !12, globals: !17, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "e2e/llvm/e2e/llvm/specimen.cu", directory: ".")
!4 = !{!5}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Side", scope: !7, file: !6, line: 4, baseType: !8, size: 32, flags: DIFlagEnumClass, elements: !9, identifier: "_ZTSN3geo4SideE")
!6 = !DIFile(filename: "e2e/llvm/specimen.cu", directory: ".")
!7 = !DINamespace(name: "geo", scope: null)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{!10, !11}
!10 = !DIEnumerator(name: "left", value: 0)
!11 = !DIEnumerator(name: "right", value: -3)
!12 = !{!13, !8, !14, !16}
!13 = !DIBasicType(name: "__int128", size: 128, encoding: DW_ATE_signed)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!15 = !DIDerivedType(tag: DW_TAG_const_type, baseType: null)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!17 = !{!0, !18, !30}
!18 = !DIGlobalVariableExpression(var: !19, expr: !DIExpression(DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef))
!19 = distinct !DIGlobalVariable(name: "tile", scope: !20, file: !6, line: 32, type: !25, isLocal: true, isDefinition: true)
!20 = distinct !DISubprogram(name: "specimen", scope: !6, file: !6, line: 31, scopeLine: 31, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !24)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!24 = !{}
!25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !26, size: 256, elements: !27)
!26 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!27 = !{!28, !29}
!28 = !DISubrange(count: 2)
!29 = !DISubrange(count: 4)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(scope: null, file: !6, line: 48, type: !32, isLocal: true, isDefinition: true)
!32 = !DICompositeType(tag: DW_TAG_array_type, baseType: !33, size: 32, elements: !35)
!33 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !34)
!34 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!35 = !{!29}
!42 = distinct !DISubprogram(name: "pairOf", linkageName: "_Z6pairOfi", scope: !6, file: !6, line: 20, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !24)
!45 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Pair", file: !6, line: 13, size: 64, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !46, identifier: "_ZTS4Pair")
!46 = !{!47, !50, !54}
!47 = !DIDerivedType(tag: DW_TAG_member, name: "parts", scope: !45, file: !6, line: 14, baseType: !48, size: 64)
!48 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 64, elements: !49)
!49 = !{!28}
!50 = !DISubprogram(name: "Pair", linkageName: "_ZN4PairC4Ev", scope: !45, file: !6, line: 15, scopeLine: 15, flags: DIFlagPrototyped, spFlags: 0)
!54 = !DISubprogram(name: "Pair", linkageName: "_ZN4PairC4ERKS_", scope: !45, file: !6, line: 16, scopeLine: 16, flags: DIFlagPrototyped, spFlags: 0)
!59 = !DILocalVariable(name: "first", arg: 1, scope: !42, file: !6, line: 20, type: !8)
!60 = !DILocation(line: 20, column: 41, scope: !42)
!61 = !DILocalVariable(name: "pair", scope: !42, file: !6, line: 21, type: !45)
!62 = !DILocation(line: 21, column: 8, scope: !42)
!63 = !DILocation(line: 22, column: 19, scope: !42)
!64 = !DILocation(line: 22, column: 8, scope: !42)
!65 = !DILocation(line: 22, column: 3, scope: !42)
!66 = !DILocation(line: 22, column: 17, scope: !42)
!67 = !DILocation(line: 23, column: 3, scope: !42)
!68 = distinct !DISubprogram(name: "Pair", linkageName: "_ZN4PairC1Ev", scope: !45, file: !6, line: 15, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, declaration: !50, retainedNodes: !24)
!69 = !DILocalVariable(name: "this", arg: 1, scope: !68, type: !70, flags: DIFlagArtificial | DIFlagObjectPointer)
!70 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64)
!71 = !DILocation(line: 0, scope: !68)
!72 = !DILocation(line: 15, column: 35, scope: !68)
!73 = !DILocation(line: 15, column: 36, scope: !68)
!74 = !DILocalVariable(name: "out", arg: 1, scope: !20, file: !6, line: 31, type: !23)
!75 = !DILocation(line: 31, column: 42, scope: !20)
!76 = !DILocalVariable(name: "count", arg: 2, scope: !20, file: !6, line: 31, type: !8)
!77 = !DILocation(line: 31, column: 51, scope: !20)
!78 = !DILocalVariable(name: "t", scope: !20, file: !6, line: 34, type: !8)
!79 = !DILocation(line: 34, column: 7, scope: !20)
!80 = !DILocation(line: 53, column: 27, scope: !81, inlinedAt: !127)
!81 = distinct !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !83, file: !82, line: 53, scopeLine: 53, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, declaration: !85)
!82 = !DIFile(filename: "/.warploom/clang/__clang_cuda_builtin_vars.h", directory: "")
!83 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "__cuda_builtin_threadIdx_t", file: !82, line: 52, size: 8, flags: DIFlagTypePassByReference, identifier: "_ZTS26__cuda_builtin_threadIdx_t")
!85 = !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !83, file: !82, line: 53, scopeLine: 53, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!88 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!127 = distinct !DILocation(line: 34, column: 11, scope: !20)
!128 = !DILocalVariable(name: "node", scope: !20, file: !6, line: 35, type: !129)
!129 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !6, line: 7, size: 192, flags: DIFlagTypePassByValue, elements: !130, identifier: "_ZTS4Node")
!130 = !{!131, !136, !141, !142, !143}
!131 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !129, baseType: !132, extraData: i32 0)
!132 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Tagged", file: !6, line: 6, size: 16, flags: DIFlagTypePassByValue, elements: !133, identifier: "_ZTS6Tagged")
!133 = !{!134}
!134 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !132, file: !6, line: 6, baseType: !135, size: 16)
!135 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!136 = !DIDerivedType(tag: DW_TAG_member, name: "at", scope: !129, file: !6, line: 8, baseType: !137, size: 64, offset: 32)
!137 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Point", scope: !7, file: !6, line: 3, size: 64, flags: DIFlagTypePassByValue, elements: !138, identifier: "_ZTSN3geo5PointE")
!138 = !{!139, !140}
!139 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !137, file: !6, line: 3, baseType: !26, size: 32)
!140 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !137, file: !6, line: 3, baseType: !26, size: 32, offset: 32)
!141 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !129, file: !6, line: 9, baseType: !88, size: 3, offset: 96, flags: DIFlagBitField, extraData: i64 96)
!142 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !129, file: !6, line: 10, baseType: !8, size: 5, offset: 99, flags: DIFlagBitField, extraData: i64 96)
!143 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !129, file: !6, line: 11, baseType: !144, size: 64, offset: 128)
!144 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !129, size: 64)
!145 = !DILocation(line: 35, column: 8, scope: !20)
!146 = !DILocation(line: 35, column: 16, scope: !20)
!147 = !DILocation(line: 35, column: 15, scope: !20)
!148 = !DILocation(line: 35, column: 21, scope: !20)
!149 = !DILocalVariable(name: "side", scope: !20, file: !6, line: 36, type: !5)
!150 = !DILocation(line: 36, column: 13, scope: !20)
!151 = !DILocalVariable(name: "row", scope: !20, file: !6, line: 37, type: !152)
!152 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !26, size: 64)
!153 = !DILocation(line: 37, column: 10, scope: !20)
!154 = !DILocation(line: 38, column: 12, scope: !20)
!155 = !DILocation(line: 38, column: 16, scope: !20)
!156 = !DILocation(line: 38, column: 14, scope: !20)
!157 = !DILocation(line: 38, column: 3, scope: !20)
!158 = !DILocation(line: 38, column: 7, scope: !20)
!159 = !DILocation(line: 38, column: 10, scope: !20)
!160 = !DILocation(line: 39, column: 20, scope: !20)
!161 = !DILocation(line: 39, column: 10, scope: !20)
!162 = !DILocation(line: 39, column: 3, scope: !20)
!163 = !DILocation(line: 39, column: 13, scope: !20)
!164 = !DILocation(line: 40, column: 3, scope: !20)
!165 = !DILocalVariable(name: "i", scope: !166, file: !6, line: 41, type: !8)
!166 = distinct !DILexicalBlock(scope: !20, file: !6, line: 41, column: 3)
!167 = !DILocation(line: 41, column: 12, scope: !166)
!168 = !DILocation(line: 41, column: 8, scope: !166)
!169 = !DILocation(line: 41, column: 19, scope: !170)
!170 = distinct !DILexicalBlock(scope: !166, file: !6, line: 41, column: 3)
!171 = !DILocation(line: 41, column: 23, scope: !170)
!172 = !DILocation(line: 41, column: 21, scope: !170)
!173 = !DILocation(line: 41, column: 3, scope: !166)
!174 = !DILocalVariable(name: "t", scope: !175, file: !6, line: 42, type: !8)
!175 = distinct !DILexicalBlock(scope: !170, file: !6, line: 41, column: 35)
!176 = !DILocation(line: 42, column: 9, scope: !175)
!177 = !DILocation(line: 42, column: 19, scope: !175)
!178 = !DILocation(line: 42, column: 21, scope: !175)
!179 = !DILocalVariable(name: "value", arg: 1, scope: !180, file: !6, line: 26, type: !8)
!180 = distinct !DISubprogram(name: "twice", linkageName: "_Z5twicei", scope: !6, file: !6, line: 26, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !24)
!183 = !DILocation(line: 26, column: 42, scope: !180, inlinedAt: !184)
!184 = distinct !DILocation(line: 42, column: 13, scope: !175)
!185 = !DILocalVariable(name: "doubled", scope: !180, file: !6, line: 27, type: !8)
!186 = !DILocation(line: 27, column: 7, scope: !180, inlinedAt: !184)
!187 = !DILocation(line: 27, column: 21, scope: !180, inlinedAt: !184)
!188 = !DILocation(line: 27, column: 19, scope: !180, inlinedAt: !184)
!189 = !DILocation(line: 28, column: 10, scope: !180, inlinedAt: !184)
!190 = !DILocation(line: 43, column: 15, scope: !175)
!191 = !DILocation(line: 43, column: 20, scope: !175)
!192 = !DILocation(line: 43, column: 24, scope: !175)
!193 = !DILocation(line: 43, column: 34, scope: !175)
!194 = !DILocation(line: 43, column: 22, scope: !175)
!195 = !DILocation(line: 43, column: 70, scope: !175)
!196 = !DILocation(line: 43, column: 45, scope: !175)
!197 = !{i64 4}
!198 = distinct !{!198, !199}
!199 = !{!"llvm.loop.unroll.enable"}
!200 = !DILocation(line: 43, column: 43, scope: !175)
!201 = !DILocation(line: 43, column: 5, scope: !175)
!202 = !DILocation(line: 44, column: 3, scope: !175)
!203 = !DILocation(line: 41, column: 31, scope: !170)
!204 = !DILocation(line: 41, column: 3, scope: !170)
!205 = distinct !{!205, !173, !206, !207}
!206 = !DILocation(line: 44, column: 3, scope: !166)
!207 = !{!"llvm.loop.mustprogress"}
!208 = !DILocation(line: 45, column: 11, scope: !20)
!209 = !DILocation(line: 45, column: 3, scope: !20)
!210 = !DILocation(line: 46, column: 32, scope: !211)
!211 = distinct !DILexicalBlock(scope: !20, file: !6, line: 45, column: 19)
!212 = !DILocation(line: 46, column: 40, scope: !211)
!213 = !DILocation(line: 46, column: 38, scope: !211)
!214 = !DILocation(line: 46, column: 47, scope: !211)
!215 = !DILocation(line: 46, column: 22, scope: !211)
!216 = !DILocation(line: 46, column: 13, scope: !211)
!217 = !DILocation(line: 46, column: 20, scope: !211)
!218 = !DILocation(line: 46, column: 54, scope: !211)
!219 = !DILocation(line: 47, column: 28, scope: !211)
!220 = !DILocation(line: 47, column: 32, scope: !211)
!221 = !DILocation(line: 47, column: 22, scope: !211)
!222 = !DILocation(line: 47, column: 49, scope: !211)
!223 = !DILocation(line: 47, column: 42, scope: !211)
!224 = !DILocation(line: 47, column: 56, scope: !211)
!225 = !DILocation(line: 47, column: 40, scope: !211)
!226 = !DILocation(line: 47, column: 13, scope: !211)
!227 = !DILocation(line: 47, column: 20, scope: !211)
!228 = !DILocation(line: 47, column: 59, scope: !211)
!229 = !DILocation(line: 48, column: 33, scope: !211)
!230 = !DILocation(line: 48, column: 13, scope: !211)
!231 = !DILocation(line: 49, column: 3, scope: !211)
!232 = !DILocation(line: 50, column: 1, scope: !20)
!233 = distinct !DISubprogram(name: "Pair", linkageName: "_ZN4PairC2Ev", scope: !45, file: !6, line: 15, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, declaration: !50, retainedNodes: !24)
!234 = !DILocalVariable(name: "this", arg: 1, scope: !233, type: !70, flags: DIFlagArtificial | DIFlagObjectPointer)
!235 = !DILocation(line: 0, scope: !233)
!236 = !DILocation(line: 15, column: 23, scope: !233)
!237 = !DILocation(line: 15, column: 28, scope: !233)
!238 = !DILocation(line: 15, column: 36, scope: !233)
