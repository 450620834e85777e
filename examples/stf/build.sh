#!/bin/bash
# Rebuilds the PTX beside each CUDA body of the task examples, their tests and their benchmark. Needs nvcc.
set -euo pipefail
cd "$(dirname "$0")/../.."
for source in examples/stf/*.cu e2e/stf/*.cu bench/stf/*.cu; do
  nvcc -ptx -std=c++17 -arch=sm_80 -I include "$source" -o "${source%.cu}.ptx"
done
