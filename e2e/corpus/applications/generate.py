#!/usr/bin/env python3
"""Rebuilds the PTX of Triton and Numba cases from their kernel.py, for sm_80:  generate.py FOLDER...

Each kernel.py names its KERNEL and SIGNATURE, and for Triton its CONSTANTS and OPTIONS. Numba needs a GPU.
The entry's name and the dynamic shared size that case.json must use are printed.
"""
import importlib.util
import os
import re
import sys
from pathlib import Path


def from_triton(source) -> tuple[str, int]:
    os.environ["TRITON_DISABLE_LINE_INFO"] = "1"  # it would spell out the path of this checkout
    import triton
    from triton.backends.compiler import GPUTarget

    kernel = source.KERNEL
    types = source.SIGNATURE.split() + ["constexpr"] * len(source.CONSTANTS)
    # As Triton's launcher would find: pointers are aligned to 16 bytes.
    aligned = {(i,): [["tt.divisibility", 16]] for i, kind in enumerate(types) if kind.startswith("*")}
    tree = triton.compiler.ASTSource(kernel, dict(zip(kernel.arg_names, types)), source.CONSTANTS, aligned)
    compiled = triton.compile(tree, target=GPUTarget("cuda", 80, 32), options=source.OPTIONS)
    return compiled.asm["ptx"], compiled.metadata.shared


def from_numba(source) -> tuple[str, int]:
    from numba import cuda

    return cuda.compile_ptx(source.KERNEL, source.SIGNATURE, cc=(8, 0))[0], 0


for folder in map(Path, sys.argv[1:]):
    producer = folder.resolve().name.split("-")[0]
    spec = importlib.util.spec_from_file_location("kernel", folder / "kernel.py")
    source = sys.modules["kernel"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(source)
    ptx, shared = {"triton": from_triton, "numba": from_numba}[producer](source)
    (folder / f"{producer}.ptx").write_text(ptx)
    print(folder, re.search(r"\.entry (\w+)", ptx)[1], shared)
