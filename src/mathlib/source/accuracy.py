#!/usr/bin/env python3
"""Prints each function's largest error in ulps against mpmath, with the library built for this machine's CPU."""
import ctypes
import math
import random
import sys
import tempfile
from pathlib import Path

import mpmath as m

from build import compile_library
from fits import PRECISION, rounded

SAMPLES = 2000


def between(low, high):
    return lambda kind: random.uniform(low, high)


def any_size(low=-1.0, high=1.0, signs=(1, -1)):
    """Evenly spread exponents, between these shares of the type's largest."""
    return lambda kind: random.choice(signs) * 2 ** (random.uniform(low, high) * (126 if kind == "float" else 1022))


def either(*samplers):
    return lambda kind: random.choice(samplers)(kind)


def inverse_erfc(q):
    return m.erfinv(1 - q) if q > 1e-9 else m.findroot(lambda y: m.log(m.erfc(y) / q), m.sqrt(-m.log(q)))


real = either(between(-4, 4), between(-110, 110), between(-750, 750), any_size(-0.3, 0))
wide = either(between(-8, 8), any_size(-0.1, 0.3), any_size())
positive = either(between(0, 4), any_size(signs=(1,)))
unit = either(between(-1, 1), any_size(-0.3, 0))
chance = either(between(0, 1), any_size(-1, 0, (1,)), any_size(-0.1, 0, (1,)))
wavy = either(between(0, 12), between(0, 1000))

# Name: the true function, then a sampler for each argument.
FUNCTIONS = {
    **{name: (getattr(m, name), real) for name in "exp expm1 sinh cosh tanh erf erfc".split()},
    **{name: (getattr(m, name), wide) for name in "sin cos tan sinpi cospi atan asinh".split()},
    **{name: (getattr(m, name), positive) for name in "log log10 cbrt".split()},
    **{name: (getattr(m, name), unit) for name in "asin acos atanh erfinv".split()},
    "exp2": (lambda x: 2**x, real), "exp10": (lambda x: 10**x, real), "log2": (lambda x: m.log(x, 2), positive),
    "log1p": (m.log1p, either(unit, positive)), "acosh": (m.acosh, either(between(1, 3), any_size(0, 1, (1,)))),
    "pow": (m.power, either(between(0.6, 1.6), positive), either(real, between(-2000, 2000))),
    "atan2": (m.atan2, wide, wide), "hypot": (m.hypot, wide, wide), "rcbrt": (lambda x: 1 / m.cbrt(x), positive),
    "rhypot": (lambda x, y: 1 / m.hypot(x, y), wide, wide), "fmod": (math.fmod, wide, wide),
    "remainder": (math.remainder, wide, wide), "erfcx": (lambda x: m.exp(x * x) * m.erfc(x), real),
    "erfcinv": (inverse_erfc, chance), "normcdf": (m.ncdf, real),
    "normcdfinv": (lambda p: -m.sqrt(2) * inverse_erfc(2 * p), chance),
    "tgamma": (m.gamma, either(real, between(-10, 10))), "lgamma": (m.loggamma, either(positive, between(0, 12))),
    "cyl_bessel_i0": (lambda x: m.besseli(0, x), real), "cyl_bessel_i1": (lambda x: m.besseli(1, x), real),
    "j0": (m.j0, wavy), "j1": (m.j1, wavy),
    "y0": (lambda x: m.bessely(0, x), wavy), "y1": (lambda x: m.bessely(1, x), wavy),
}
# These have zeros all along, so their error is counted in ulps of 1.
ABSOLUTE = {"j0", "j1", "y0", "y1"}


def largest_error(library: ctypes.CDLL, name: str, kind: str) -> str:
    function = getattr(library, f"__nv_{name}{'f' * (kind == 'float')}", None)
    if function is None:
        return "-"
    truth, *samplers = FUNCTIONS[name]
    function.restype = getattr(ctypes, f"c_{kind}")
    function.argtypes = [function.restype] * len(samplers)
    top, worst = 128 if kind == "float" else 1024, 0
    random.seed(1)
    for _ in range(SAMPLES):
        args = [rounded(sampler(kind), kind) for sampler in samplers]
        want, got = m.mpf(truth(*map(m.mpf, args))), function(*args)
        if abs(want) >= m.mpf(2) ** top and math.isinf(got):
            continue
        exponent = max(m.frexp(want)[1] if want else -top, 1 if name in ABSOLUTE else 3 - top)
        worst = max(worst, math.inf if math.isnan(got) else abs(got - want) / m.mpf(2) ** (exponent - PRECISION[kind]))
    return f"{float(worst):.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        built = ctypes.CDLL(str(compile_library(Path(scratch), "-march=native", "-shared", "-fPIC")))
        m.mp.dps = 30
        for chosen in sys.argv[1:] or FUNCTIONS:
            print(chosen, *(largest_error(built, chosen, kind) for kind in PRECISION), flush=True)
