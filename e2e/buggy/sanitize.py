#!/usr/bin/env python3
"""Records what NVIDIA's compute-sanitizer says of each kernel. Needs a GPU, NumPy and cuda-bindings.

  sanitize.py FOLDER...     write compute-sanitizer.json: the tool, its first message and the lines that it names
"""
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench" / "native"))

# By the first word of a folder's name. No tool looks for deadlocks, and those kernels would hang the GPU.
TOOLS = {"bounds": "memcheck", "misaligned": "memcheck", "freed": "memcheck", "uninitialised": "initcheck",
         "unwritten": "initcheck", "race": "racecheck", "barrier": "synccheck", "mask": "synccheck"}
TIMEOUT_S = 20


def launch(folder: Path) -> None:
    import program

    case = json.loads((folder / "case.json").read_text())
    program.open_device()
    upload = program.cu.cuMemcpyHtoD
    if folder.name.startswith("unwritten"):  # leave arrays with no content as cuMemAlloc gives them
        program.cu.cuMemcpyHtoD = lambda to, raw, size: upload(to, raw, size if any(raw) else 0)
    program.Program(case, folder, folder / case["ptx"]).launch()
    program.cu.cuCtxSynchronize()


def record(folder: Path, version: str) -> str:
    tool = TOOLS[folder.name.split("-")[0]]
    command = ["timeout", str(TIMEOUT_S), "compute-sanitizer", "--tool", tool, "--show-backtrace", "device",
               "--report-api-errors", "no", sys.executable, __file__, "--launch", folder]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    messages = re.findall(r"^=+ (?!COMPUTE|ERROR SUMMARY|RACECHECK SUMMARY)(\S.*)", output, re.M)
    lines = sorted({int(line) for line in re.findall(r"kernel\.cu:(\d+)", output)})
    result = {"version": version, "tool": tool, "message": messages[0] if messages else None, "lines": lines}
    (folder / "compute-sanitizer.json").write_text(json.dumps(result) + "\n")
    return f"{folder.name}\n" + "".join(output.splitlines(keepends=True)[1:9])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--launch"]:
        launch(Path(sys.argv[2]))
    else:
        banner = subprocess.run(["compute-sanitizer", "--version"], capture_output=True, text=True, check=True).stdout
        version = re.search(r"Version (\S+)", banner)[1]
        folders = [folder for folder in map(Path, sys.argv[1:]) if folder.name.split("-")[0] in TOOLS]
        with ThreadPoolExecutor(14) as pool:
            print(*pool.map(lambda folder: record(folder, version), folders), sep="\n")
