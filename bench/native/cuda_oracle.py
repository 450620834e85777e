#!/usr/bin/env python3
"""Runs launch files on an NVIDIA GPU. Needs NumPy and cuda-bindings.

  cuda_oracle.py record CASE.json...   write expected.json; check that reruns and the folder's other .ptx files agree
  cuda_oracle.py serve CASE.json DIR   for `npm run bench`: write the checked buffers to DIR, then time on request
"""
import base64
import json
import multiprocessing
import sys
from pathlib import Path

from launch_file import differences
from program import Program, open_device

CASE_TIMEOUT_S = 40


def record(path: Path) -> None:
    case, folder, device = json.loads(path.read_text()), path.parent, open_device()
    first = Program(case, folder, folder / case["ptx"])
    want, printed = first.run()
    notes = [f"{name} is never changed" for name, raw in want.items() if raw == first.content[name]]
    encoded = {name: base64.b64encode(raw).decode() for name, raw in want.items()}
    (folder / "expected.json").write_text(json.dumps({"device": device, "buffers": encoded, "stdout": printed}, indent=1) + "\n")
    for ptx in sorted(folder.glob("*.ptx")):
        try:
            found = differences(case, *Program(case, folder, ptx).run(), want, printed)
        except (RuntimeError, ValueError) as error:
            found = [str(error)]
        notes += [f"{ptx.name}: {why}" for why in found]
    print("DIFFERS" if notes else "ok", folder, "; ".join(notes))


def record_all(paths: list[str]) -> int:
    failed = 0
    for path in paths:  # a process each: a faulting kernel poisons its context
        worker = multiprocessing.get_context("fork").Process(target=record, args=(Path(path),))
        worker.start()
        worker.join(CASE_TIMEOUT_S)
        if worker.exitcode != 0:
            print("FAILED", path, "timed out" if worker.is_alive() else "", flush=True)
            worker.kill()
            failed = 1
    return failed


def serve(path: Path, out: Path) -> None:
    """Prints a JSON line when the results are written, and another, with the time, for each line of input."""
    case, device = json.loads(path.read_text()), open_device()
    program = Program(case, path.parent, path.parent / case["ptx"])
    for name, raw in program.run()[0].items():
        (out / f"{name}.bin").write_bytes(raw)
    print(json.dumps({"device": device}), flush=True)
    for _ in sys.stdin:
        print(json.dumps({"ms": program.median_ms()}), flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["record", *paths] if paths:
            sys.exit(record_all(paths))
        case ["serve", path, out]:
            serve(Path(path), Path(out))
        case _:
            sys.exit(__doc__)
