// Complex numbers as pairs, for host and device code. This is valid C too.
#pragma once
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define WARPLOOM_COMPLEX(Complex, T, f) \
  static WARPLOOM_BOTH Complex make_##Complex(T real, T imaginary) { return make_##T##2(real, imaginary); } \
  static WARPLOOM_BOTH T cuCreal##f(Complex a) { return a.x; } \
  static WARPLOOM_BOTH T cuCimag##f(Complex a) { return a.y; } \
  static WARPLOOM_BOTH T cuCabs##f(Complex a) { return hypot##f(a.x, a.y); } \
  static WARPLOOM_BOTH Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); } \
  static WARPLOOM_BOTH Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
  static WARPLOOM_BOTH Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
  static WARPLOOM_BOTH Complex cuCmul##f(Complex a, Complex b) { \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
  } \
  static WARPLOOM_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x); \
  } \
  /* Both are scaled first, so that the divisor's square neither overflows nor vanishes. */ \
  static WARPLOOM_BOTH Complex cuCdiv##f(Complex a, Complex b) { \
    const T scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); \
    const Complex top = make_##Complex(a.x * scale, a.y * scale), bottom = make_##Complex(b.x * scale, b.y * scale); \
    const Complex product = cuCmul##f(top, cuConj##f(bottom)); \
    const T inverse = 1 / (bottom.x * bottom.x + bottom.y * bottom.y); \
    return make_##Complex(product.x * inverse, product.y * inverse); \
  }
WARPLOOM_COMPLEX(cuFloatComplex, float, f)
WARPLOOM_COMPLEX(cuDoubleComplex, double, )
#undef WARPLOOM_COMPLEX

static WARPLOOM_BOTH cuComplex make_cuComplex(float real, float imaginary) { return make_float2(real, imaginary); }
static WARPLOOM_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return make_double2(a.x, a.y); }
static WARPLOOM_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return make_float2((float)a.x, (float)a.y); }
