"""Runs a launch file through the CUDA driver."""
import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from cuda.bindings import driver as cu

from launch_file import FLOATS, array_bytes, scalar, width

FORMATS = {"u8": "UNSIGNED_INT8", "u16": "UNSIGNED_INT16", "u32": "UNSIGNED_INT32", "i8": "SIGNED_INT8",
           "i16": "SIGNED_INT16", "i32": "SIGNED_INT32", "f16": "HALF", "f32": "FLOAT"}
# As Warploom's. CUDA's own 1 KB is too little for some recursive kernels, which then fault with an illegal address.
STACK_BYTES = 4096


def call(result):
    status, *values = result
    if status != cu.CUresult.CUDA_SUCCESS:
        raise RuntimeError(status.name)
    return values[0] if len(values) == 1 else values


def open_device() -> str:
    """Makes the first GPU current, and returns its name."""
    call(cu.cuInit(0))
    gpu = call(cu.cuDeviceGet(0))
    call(cu.cuCtxSetCurrent(call(cu.cuDevicePrimaryCtxRetain(gpu))))
    call(cu.cuCtxSetLimit(cu.CUlimit.CU_LIMIT_STACK_SIZE, STACK_BYTES))
    return call(cu.cuDeviceGetName(64, gpu)).split(b"\0")[0].decode()


def loadable(ptx: Path) -> bytes:
    """The driver does not supply `__nv_*` externals, so nvcc builds that module's source again, with libdevice."""
    if ptx.name != "clang-externals.ptx":
        return ptx.read_bytes()
    with tempfile.NamedTemporaryFile(suffix=".ptx") as built:
        subprocess.run(["nvcc", "-ptx", "-w", "-arch=sm_80", ptx.parent / "kernel.cu", "-o", built.name], check=True)
        return Path(built.name).read_bytes()


class Program:
    """One launch file, loaded and ready to launch."""

    def __init__(self, case: dict, folder: Path, ptx: Path):
        self.case, self.folder = case, folder
        self.module = call(cu.cuModuleLoadData(loadable(ptx) + b"\0"))
        specs = case.get("buffers", {})
        self.content = {name: array_bytes(spec, folder) for name, spec in specs.items()}
        self.address = {name: int(call(cu.cuMemAlloc(max(len(raw), 1)))) for name, raw in self.content.items()}
        for name, spec in specs.items():
            raw = array_bytes(spec, folder, self.address.get) if spec["type"] == "ptr" else self.content[name]
            call(cu.cuMemcpyHtoD(self.address[name], raw, len(raw)))
        for name, spec in case.get("symbols", {}).items():
            raw = array_bytes(spec, folder, self.address.get)
            call(cu.cuMemcpyHtoD(call(cu.cuModuleGetGlobal(self.module, name.encode()))[0], raw, len(raw)))
        self.launches = [self.prepare(launch) for launch in case["launches"]]

    def image(self, spec: dict, flags: int = 0):
        """A resource that holds a copy of the buffer, and the copy that brings it back."""
        kind, channels = self.case["buffers"][spec["buffer"]]["type"], spec.get("channels", 1)
        shape = cu.CUDA_ARRAY3D_DESCRIPTOR()
        shape.Width, shape.Height, shape.Depth = spec["width"], spec.get("height", 0), spec.get("depth", 0)
        shape.NumChannels, shape.Flags = channels, flags | (cu.CUDA_ARRAY3D_LAYERED if spec.get("layered") else 0)
        shape.Format = getattr(cu.CUarray_format, "CU_AD_FORMAT_" + FORMATS[kind])
        array, address = call(cu.cuArray3DCreate(shape)), self.address[spec["buffer"]]
        row, rows = spec["width"] * channels * width(kind), spec.get("height", 1)
        there, back = cu.CUDA_MEMCPY3D(), cu.CUDA_MEMCPY3D()
        for copy in (there, back):
            copy.WidthInBytes, copy.Height, copy.Depth = row, rows, spec.get("depth", 1)
        there.srcMemoryType = back.dstMemoryType = cu.CUmemorytype.CU_MEMORYTYPE_DEVICE
        there.dstMemoryType = back.srcMemoryType = cu.CUmemorytype.CU_MEMORYTYPE_ARRAY
        there.srcDevice, there.srcPitch, there.srcHeight, there.dstArray = address, row, rows, array
        back.dstDevice, back.dstPitch, back.dstHeight, back.srcArray = address, row, rows, array
        call(cu.cuMemcpy3D(there))
        resource = cu.CUDA_RESOURCE_DESC()
        resource.resType = cu.CUresourcetype.CU_RESOURCE_TYPE_ARRAY
        resource.res.array.hArray = array
        return resource, back

    def texture(self, spec: dict) -> int:
        sampling = cu.CUDA_TEXTURE_DESC()
        sampling.addressMode = [getattr(cu.CUaddress_mode, "CU_TR_ADDRESS_MODE_" + spec.get("address", "clamp").upper())] * 3
        sampling.filterMode = getattr(cu.CUfilter_mode, "CU_TR_FILTER_MODE_" + spec.get("filter", "point").upper())
        integers = self.case["buffers"][spec["buffer"]]["type"] not in FLOATS and not spec.get("normalizedValues")
        sampling.flags = ((cu.CU_TRSF_NORMALIZED_COORDINATES if spec.get("normalized") else 0)
                          | (cu.CU_TRSF_READ_AS_INTEGER if integers else 0))
        return int(call(cu.cuTexObjectCreate(self.image(spec)[0], sampling, None)))

    def surface(self, spec: dict) -> int:
        resource, back = self.image(spec, cu.CUDA_ARRAY3D_SURFACE_LDST)
        self.copies_back.append(back)
        return int(call(cu.cuSurfObjectCreate(resource)))

    def argument(self, arg: dict) -> tuple[bytes, int]:
        """The argument's bytes and their alignment."""
        if "buffer" in arg:
            return scalar("u64", self.address[arg["buffer"]] + arg.get("offset", 0)), 8
        if "texture" in arg:
            return scalar("u64", self.texture(arg["texture"])), 8
        if "surface" in arg:
            return scalar("u64", self.surface(arg["surface"])), 8
        if "struct" in arg:
            raw, widest = b"", 1
            for field, align in map(self.argument, arg["struct"]):
                raw += bytes(-len(raw) % align) + field
                widest = max(widest, align)
            return raw + bytes(-len(raw) % widest), widest
        (kind, value), = arg.items()
        return scalar(kind, value), width(kind)

    def prepare(self, launch: dict):
        self.copies_back = []
        kernel = call(cu.cuModuleGetFunction(self.module, launch["kernel"].encode()))
        sizes = []
        while (info := cu.cuFuncGetParamInfo(kernel, len(sizes)))[0] == cu.CUresult.CUDA_SUCCESS:
            sizes.append(info[2])
        values = [self.argument(arg)[0] for arg in launch.get("args", [])]
        if len(values) != len(sizes) or any(len(v) != s and ("struct" not in a or len(v) > s)
                                            for v, s, a in zip(values, sizes, launch.get("args", []))):
            raise ValueError(f"{launch['kernel']} takes parameters of {sizes} bytes, given {[len(v) for v in values]}")
        storage = [ctypes.create_string_buffer(value, size) for value, size in zip(values, sizes)]
        pointers = (ctypes.c_void_p * len(storage))(*map(ctypes.addressof, storage))
        shared = launch.get("shared", 0)
        if shared > 48 * 1024:
            limit = cu.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            call(cu.cuFuncSetAttribute(kernel, limit, shared))
        shape = [*(launch["grid"] + [1, 1])[:3], *(launch["block"] + [1, 1])[:3], shared]
        return launch, kernel, shape, pointers, storage, self.copies_back

    def launch(self) -> None:
        for launch, kernel, shape, pointers, storage, copies_back in self.launches:
            params = ctypes.addressof(pointers) if storage else 0
            for _ in range(launch.get("repeat", 1)):
                if launch.get("cooperative"):
                    call(cu.cuLaunchCooperativeKernel(kernel, *shape, 0, params))
                else:
                    call(cu.cuLaunchKernel(kernel, *shape, 0, params, 0))
            for copy in copies_back:
                call(cu.cuMemcpy3D(copy))

    def run(self) -> tuple[dict[str, bytearray], str]:
        """The checked buffers and what the kernels printed."""
        sys.stdout.flush()
        with tempfile.TemporaryFile() as capture:
            terminal = os.dup(1)
            os.dup2(capture.fileno(), 1)
            try:
                self.launch()
                call(cu.cuCtxSynchronize())
            finally:
                ctypes.CDLL(None).fflush(None)
                os.dup2(terminal, 1)
                os.close(terminal)
            capture.seek(0)
            printed = capture.read().decode()
        results = {name: bytearray(len(self.content[name])) for name in self.case.get("check", {})}
        for name, raw in results.items():
            call(cu.cuMemcpyDtoH(raw, self.address[name], len(raw)))
        return results, printed

    def median_ms(self) -> float:
        """The median device time of the launches."""
        start, stop = call(cu.cuEventCreate(0)), call(cu.cuEventCreate(0))
        samples = []
        for _ in range(23):
            self.launch()  # keeps the device busy, so that the host's launch latency is not timed
            call(cu.cuEventRecord(start, 0))
            self.launch()
            call(cu.cuEventRecord(stop, 0))
            call(cu.cuEventSynchronize(stop))
            samples.append(call(cu.cuEventElapsedTime(start, stop)))
        return statistics.median(samples[3:])
