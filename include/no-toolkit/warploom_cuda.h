// What nvcc gives a .cu file before its first line, for a clang that has no CUDA toolkit.
// Warploom includes this file ahead of the source, in the device pass and in the host pass.
#pragma once

#include "warploom/dialect.h"

#include "host_defines.h"
#include "warploom/standard_library.h"

#include "cuda_runtime.h"
#include "warploom/atomics.h"
#include "warploom/builtin_variables.h"
#include "warploom/host_math.h"
#include "warploom/math_overloads.h"
#include "warploom/intrinsics.h"
#include "warploom/memory.h"
#include "warploom/surfaces.h"
#include "warploom/textures.h"
#include "warploom/warp.h"
