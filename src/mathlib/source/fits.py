"""The library's polynomials and constants, computed with mpmath and written as C++."""
import struct
from dataclasses import dataclass
from typing import Callable

from mpmath import (asin, atan, atanh, besseli, besselj, bessely, chebyfit, cos, erf, erfc, erfinv, exp, expm1,
                    findroot, floor, hankel1, log, loggamma, mp, mpf, pi, rgamma, sin, sqrt)

mp.dps = 60


@dataclass
class Fit:
    """`function` on [low, high] as a polynomial in x - centre, to within `weight` times the rounding of 1."""
    function: Callable
    low: float
    high: float
    weight: float = 0.25
    centre: float = 0


def of_root(function: Callable) -> Callable:
    return lambda z: function(sqrt(z))


def inverse_erf_ratio(w):
    """erfinv(x) / x, where w = -log(1 - x^2)."""
    x = sqrt(-expm1(-w))
    if w < 20:
        return erfinv(x) / x
    return findroot(lambda y: log(erfc(y) * (1 + x)) + w, sqrt(w)) / x


def scaled_erfc(t):
    x = 4 * (1 + t) / (1 - t)
    return (1 + 2 * x) * exp(x * x) * erfc(x) - 1


def stirling_rest(x):
    return x * (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def bessel_fits(n: int) -> dict[str, Fit]:
    def wave(z):
        x = 1 / sqrt(z)
        return hankel1(n, x) * sqrt(pi * x / 2) * exp(-1j * (x - (2 * n + 1) * pi / 4))

    def regular_y(x):
        return (bessely(n, x) - 2 / pi * (log(x) * besselj(n, x) - n / x)) / x**n

    return {
        f"j{n}_near": Fit(of_root(lambda x: besselj(n, x) / x**n), 0, 16, 0.1),
        f"y{n}_near": Fit(of_root(regular_y), 0, 16, 0.1),
        f"j{n}_middle": Fit(lambda x: besselj(n, x), 4, 8, 0.1, 6),
        f"y{n}_middle": Fit(lambda x: bessely(n, x), 4, 8, 0.1, 6),
        f"wave{n}_cos": Fit(lambda z: wave(z).real, 0, 1 / 64),
        f"wave{n}_sin": Fit(lambda z: wave(z).imag / sqrt(z), 0, 1 / 64, 2),
        f"i{n}_near": Fit(of_root(lambda x: besseli(n, x) / x**n), 0, 64, 0.1),
        f"i{n}_far": Fit(lambda t: besseli(n, 1 / t) * exp(-1 / t) / sqrt(t), 0, 1 / 8, 0.1, 1 / 16),
    }


FITS = {
    "exp_rest": Fit(lambda r: (expm1(r) - r) / r**2, -0.35, 0.36, 0.5),
    "log_rest": Fit(of_root(lambda s: 2 * (atanh(s) - s) / s**3), 0, 0.0295, 8),
    "log_fine_rest": Fit(of_root(lambda s: 2 * (atanh(s) - s - s**3 / 3) / s**5), 0, 0.0295, 0.5),
    "sin_rest": Fit(of_root(lambda r: (sin(r) - r) / r**3), 0, 0.63, 0.4),
    "cos_rest": Fit(of_root(lambda r: (cos(r) - 1) / r**2), 0, 0.63, 0.2),
    "atan_rest": Fit(of_root(lambda x: (atan(x) - x) / x**3), 0, 1, 0.4),
    "asin_rest": Fit(of_root(lambda x: (asin(x) - x) / x**3), 0, 0.25, 1),
    "erf_rest": Fit(of_root(lambda x: erf(x) / x - 1), 0, 1),
    "erfcx_rest": Fit(scaled_erfc, -1, 1, 0.5),
    "erfinv_centre": Fit(inverse_erf_ratio, 0, 4, 0.25, 2),
    "erfinv_tail": Fit(lambda s: inverse_erf_ratio(s * s), 2, 4, 0.5, 3),
    "erfinv_far": Fit(lambda t: inverse_erf_ratio(1 / t**2) * t, 1 / 27.5, 1 / 4, 0.5, 0.140625),
    "lgamma_ratio": Fit(lambda t: loggamma(t + 2) / (t * (t + 1)), -1, 1.01, 0.1),
    "rgamma_rest": Fit(lambda t: (rgamma(1 + t) - 1) / t, -0.5, 0.51),
    "stirling_rest": Fit(lambda z: stirling_rest(1 / sqrt(z)), 0, 1 / 64, 1),
    **bessel_fits(0),
    **bessel_fits(1),
}

CONSTANTS = {
    "ln2": log(2), "ln10": log(10), "log2_e": 1 / log(2), "log10_e": 1 / log(10), "log10_2": log(2) / log(10),
    "pi": +pi, "half_pi": pi / 2, "two_over_pi": 2 / pi, "two_thirds": mpf(2) / 3, "root_2": sqrt(2),
    "root_half": sqrt(0.5), "inverse_root_pi": 1 / sqrt(pi), "log_root_2pi": log(2 * pi) / 2,
}

PRECISION = {"float": 24, "double": 53}


def rounded(value, kind: str) -> float:
    return struct.unpack("f", struct.pack("f", float(value)))[0] if kind == "float" else float(value)


def literal(value, kind: str) -> str:
    return rounded(value, kind).hex() + "f" * (kind == "float")


def coefficients(fit: Fit, kind: str) -> list:
    """The shortest Chebyshev interpolant that is close enough, highest power first."""
    count = 48
    middle, radius = (mpf(fit.low) + fit.high) / 2, (mpf(fit.high) - fit.low) / 2
    angles = [pi * (i + 0.5) / count for i in range(count)]
    values = [fit.function(middle + radius * cos(a)) for a in angles]
    series = [sum(v * cos(k * a) for v, a in zip(values, angles)) * (2 if k else 1) / count for k in range(count)]
    terms = next(n for n in range(2, count) if sum(map(abs, series[n:])) < fit.weight * 2.0 ** -PRECISION[kind])

    def truncated(u):
        return sum(c * mp.chebyt(k, (u + fit.centre - middle) / radius) for k, c in enumerate(series[:terms]))

    return chebyfit(truncated, [fit.low - fit.centre, fit.high - fit.centre], terms)


def polynomial(name: str, fit: Fit) -> str:
    single, double = (", ".join(literal(c, kind) for c in coefficients(fit, kind)) for kind in PRECISION)
    x = f"x - {fit.centre}f" if isinstance(fit.centre, float) else f"x - {fit.centre}"
    return (f"INLINE float {name}(float x) {{ return horner({x}, {single}); }}\n"
            f"TABLE double {name}_terms[] = {{{double}}};\n"
            f"INLINE double {name}(double x) {{ return horner({x}, {name}_terms); }}\n")


def constant(name: str, value) -> str:
    text = f"template <class T> constexpr Constant<T> {name} = {{}};\n"
    for kind in PRECISION:
        rest, parts = value, []
        for _ in range(3):
            parts.append(literal(rest, kind))
            rest -= rounded(rest, kind)
        text += f"template <> constexpr Constant<{kind}> {name}<{kind}> = {{{', '.join(parts)}}};\n"
    return text


def fraction_words(kind: str, width: int, count: int) -> str:
    """The bits of 2 / pi after a word of zeros."""
    with mp.workprec(width * count + 64):
        words = [int(floor(2 / pi * mpf(2) ** (width * i))) % 2**width for i in range(count)]
    return f"TABLE Bits<{kind}> two_over_pi_{width}[] = {{{', '.join(map(hex, words))}}};\n"


def header() -> str:
    return "".join([
        *(constant(name, value) for name, value in CONSTANTS.items()),
        *(polynomial(name, fit) for name, fit in FITS.items()),
        fraction_words("float", 32, 8),
        fraction_words("double", 64, 20),
    ])
