// A 16-bit float, its pair and their functions. cuda_fp16.h and cuda_bf16.h each include this once, after defining:
//
//   WARPLOOM_FORMAT                       a NarrowFloat with widen() and narrow()
//   WARPLOOM_ONE, _TWO, _ONE_RAW, _TWO_RAW  the names of the types
//   WARPLOOM_NAME(before, after)          a function's name, around the format's
//   WARPLOOM_PTX_TYPE                     the format's name in PTX
//   WARPLOOM_HAS_PTX_ARITHMETIC           if sm_80 can add and multiply it
//   WARPLOOM_NO_CONVERSIONS, _NO_OPERATORS, _NO_PAIR_OPERATORS  if the program asks for none

#include "float16_types.h"

#include "float16_conversions.h"

#include "float16_arithmetic.h"

#ifdef __CUDA__
#include "atomic_cell.h"
#include "float16_device.h"
#endif

#undef WARPLOOM_FORMAT
#undef WARPLOOM_ONE
#undef WARPLOOM_TWO
#undef WARPLOOM_ONE_RAW
#undef WARPLOOM_TWO_RAW
#undef WARPLOOM_NAME
#undef WARPLOOM_PTX_TYPE
#undef WARPLOOM_HAS_PTX_ARITHMETIC
#undef WARPLOOM_NO_CONVERSIONS
#undef WARPLOOM_NO_OPERATORS
#undef WARPLOOM_NO_PAIR_OPERATORS
