#!/bin/bash
# Rebuilds the .ptx beside each .cu file given, or beside all of the playground's:  build-kernels.sh [FILE.cu...]
# The PTX is checked in, so that the site builds without nvcc.
set -euo pipefail
[ $# -gt 0 ] || set -- "$(dirname "$0")"/{gallery/demos,workbench/examples}/*.cu

for source; do
  # The examples are built as the workbench rebuilds them, with no fast maths.
  [[ $source == *examples/* ]] && flags=() || flags=(--use_fast_math)
  ptx=$(nvcc -ptx -lineinfo -arch=sm_75 "${flags[@]}" "$source" -o /dev/stdout)
  # Line information keeps each file's name and drops its folder.
  sed -E '/^\s*\.file/s|"[^"]*/|"|' <<<"$ptx" >"${source%.cu}.ptx"
done
