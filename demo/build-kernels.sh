#!/bin/bash
# Rebuilds the .ptx beside each .cu file given, or beside all of the gallery's:  build-kernels.sh [FILE.cu...]
# The PTX is checked in, so that the site builds without nvcc.
set -euo pipefail
[ $# -gt 0 ] || set -- "$(dirname "$0")"/gallery/demos/*.cu

for source; do
  ptx=$(nvcc -ptx -lineinfo -arch=sm_75 --use_fast_math "$source" -o /dev/stdout)
  # Line information keeps each file's name and drops its folder.
  sed -E '/^\s*\.file/s|"[^"]*/|"|' <<<"$ptx" >"${source%.cu}.ptx"
done
