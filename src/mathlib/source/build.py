#!/usr/bin/env python3
"""Rebuilds ../library.ptx. Needs clang++-19 and mpmath."""
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import fits

SOURCE = Path(__file__).parent
REGISTERS = {"p": ("p", "pred"), "rs": ("h", "b16"), "r": ("r", "b32"), "rd": ("l", "b64"),
             "f": ("f", "f32"), "fd": ("d", "f64")}
HEAD = "// Written by source/build.py. Each line is one declaration; index.ts makes a module of those that it needs.\n"


def compile_library(folder: Path, *flags: str) -> Path:
    (folder / "fits.h").write_text(fits.header())
    common = ["-std=c++20", "-O2", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions", "-fno-slp-vectorize"]
    output = folder / "out"
    subprocess.run(["clang++-19", *common, *flags, f"-I{folder}", SOURCE / "library.cpp", "-o", output], check=True)
    return output


def numbered(text: str, pattern: str, prefix: str) -> str:
    names: dict[str, str] = {}
    return re.sub(pattern, lambda match: names.setdefault(match[0], f"{prefix}{len(names)}"), text)


def reuse_registers(text: str) -> str:
    """Gives a register that lives within one straight run a name that is free by then. Repeated names compress well."""
    register = re.compile(r"%(p|rs|rd|r|fd|f)\d+")
    statements = re.sub(r"\.reg [^;]*<\d+>;", "", text).split(";")
    first, last, runs = {}, {}, []
    for index, statement in enumerate(statements):
        runs.append((runs[-1] if runs else 0) + (":" in statement))
        for match in register.finditer(statement):
            first.setdefault(match[0], index)
            last[match[0]] = index
    names, busy_until, counts = {}, {}, Counter()
    for old in sorted(first, key=lambda name: runs[first[name]] != runs[last[name]]):
        kind, local = register.match(old)[1], runs[first[old]] == runs[last[old]]
        free = (n for n in range(counts[kind]) if local and busy_until[kind, n] <= first[old])
        number = next(free, counts[kind])
        counts[kind] = max(counts[kind], number + 1)
        names[old], busy_until[kind, number] = f"%{REGISTERS[kind][0]}{number}", last[old]
    declared = "".join(f".reg .{REGISTERS[kind][1]} %{REGISTERS[kind][0]}<{n}>;" for kind, n in sorted(counts.items()))
    return register.sub(lambda match: names[match[0]], ";".join(statements)).replace("{", "{" + declared, 1)


def compact_function(text: str) -> str:
    text = re.sub(r"\w+_param_(\d+)", r"a\1", text).replace("func_retval0", "z").replace("+0]", "]")
    text = re.sub(r"\b(param|retval)(\d+)", lambda match: match[1][0] + match[2], text)
    return reuse_registers(numbered(text, r"\$L__BB\w+", "L"))


def readable_name(match: re.Match) -> str:
    """_ZL4sineIfET_S0_i becomes __math_sine_f."""
    length = int(match[1])
    name, rest = match[2][:length], match[2][length:]
    return f"__math_{name}" + (f"_{rest[1]}" if rest.startswith("I") else "")


def compact(ptx: str) -> str:
    """Drops prototypes, linkage and spaces, and shortens names. The loader puts what it needs back in order."""
    ptx = re.sub(r"//.*|\.pragma.*|\.(?:visible|weak) ", "", ptx)
    tables = re.findall(r"^\.const .*", ptx, re.M)
    functions = [compact_function(text) for text in re.findall(r"^\.func[^;{]*^\{.*?^\}", ptx, re.M | re.S)]
    lines = [re.sub(r" ?([,;(){}\[\]=:]) ?", r"\1", " ".join(text.split())) for text in tables + functions]
    return HEAD + re.sub(r"\b_ZL(\d+)(\w+)", readable_name, "\n".join(lines)) + "\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        output = compile_library(Path(scratch), "--target=nvptx64-nvidia-cuda", "-march=sm_80", "-S")
        (SOURCE.parent / "library.ptx").write_text(compact(output.read_text()))
