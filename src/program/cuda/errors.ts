/** CUDA's errors: those that the calls return, and others that programs commonly name. Programs print these texts. */
const errors = {
  Success: [0, "no error"],
  InvalidValue: [1, "invalid argument"],
  MemoryAllocation: [2, "out of memory"],
  InitializationError: [3, "initialization error"],
  CudartUnloading: [4, "driver shutting down"],
  InvalidConfiguration: [9, "invalid configuration argument"],
  InvalidPitchValue: [12, "invalid pitch argument"],
  InvalidSymbol: [13, "invalid device symbol"],
  InvalidHostPointer: [16, "invalid host pointer"],
  InvalidDevicePointer: [17, "invalid device pointer"],
  InvalidTexture: [18, "invalid texture reference"],
  InvalidChannelDescriptor: [20, "invalid channel descriptor"],
  InvalidMemcpyDirection: [21, "invalid copy direction for memcpy"],
  InvalidFilterSetting: [26, "linear filtering not supported for non-float type"],
  InvalidNormSetting: [27, "read as normalized float not supported for data type"],
  InsufficientDriver: [35, "CUDA driver version is insufficient for CUDA runtime version"],
  DevicesUnavailable: [46, "CUDA-capable device(s) is/are busy or unavailable"],
  MissingConfiguration: [52, "__global__ function call is not configured"],
  InvalidDeviceFunction: [98, "invalid device function"],
  NoDevice: [100, "no CUDA-capable device is detected"],
  InvalidDevice: [101, "invalid device ordinal"],
  InvalidKernelImage: [200, "device kernel image is invalid"],
  NoKernelImageForDevice: [209, "no kernel image is available for execution on the device"],
  UnsupportedLimit: [215, "limit is not supported on this architecture"],
  PeerAccessUnsupported: [217, "peer access is not supported between these two devices"],
  InvalidPtx: [218, "a PTX JIT compilation failed"],
  UnsupportedPtxVersion: [222, "the provided PTX was compiled with an unsupported toolchain."],
  OperatingSystem: [304, "OS call failed or operation not supported on this OS"],
  InvalidResourceHandle: [400, "invalid resource handle"],
  IllegalState: [401, "the operation cannot be performed in the present state"],
  SymbolNotFound: [500, "named symbol not found"],
  NotReady: [600, "device not ready"],
  IllegalAddress: [700, "an illegal memory access was encountered"],
  LaunchOutOfResources: [701, "too many resources requested for launch"],
  LaunchTimeout: [702, "the launch timed out and was terminated"],
  PeerAccessAlreadyEnabled: [704, "peer access is already enabled"],
  PeerAccessNotEnabled: [705, "peer access has not been enabled"],
  SetOnActiveProcess: [708, "cannot set while device is active in this process"],
  ContextIsDestroyed: [709, "context is destroyed"],
  Assert: [710, "device-side assert triggered"],
  HostMemoryAlreadyRegistered: [712, "part or all of the requested memory range is already mapped"],
  HostMemoryNotRegistered: [713, "pointer does not correspond to a registered memory region"],
  HardwareStackError: [714, "hardware stack error"],
  IllegalInstruction: [715, "an illegal instruction was encountered"],
  MisalignedAddress: [716, "misaligned address"],
  InvalidAddressSpace: [717, "operation not supported on global/shared address space"],
  InvalidPc: [718, "invalid program counter"],
  LaunchFailure: [719, "unspecified launch failure"],
  CooperativeLaunchTooLarge: [720, "too many blocks in cooperative launch"],
  NotPermitted: [800, "operation not permitted"],
  NotSupported: [801, "operation not supported"],
  StreamCaptureUnsupported: [900, "operation not permitted when stream is capturing"],
  StreamCaptureInvalidated: [901, "operation failed due to a previous error during capture"],
  StreamCaptureMerge: [902, "operation would result in a merge of separate capture sequences"],
  StreamCaptureUnmatched: [903, "capture was not ended in the same stream as it began"],
  StreamCaptureUnjoined: [904, "capturing stream has unjoined work"],
  StreamCaptureIsolation: [905, "dependency created on uncaptured work in another stream"],
  StreamCaptureImplicit: [906, "operation would make the legacy stream depend on a capturing blocking stream"],
  CapturedEvent: [907, "operation not permitted on an event last recorded in a capturing stream"],
  Timeout: [909, "wait operation timed out"],
  GraphExecUpdateFailure: [
    910,
    "the graph update was not performed because it included changes which violated constraints specific to instantiated graph update",
  ],
  Unknown: [999, "unknown error"],
} as const;

export type ErrorName = keyof typeof errors;

export const codeOf = (name: ErrorName): number => errors[name][0];

/** Thrown to end a call with an error code. It is no `Error`, as some programs poll for one and a stack is costly. */
export class Failure {
  constructor(
    readonly name: ErrorName,
    /** What the code alone does not tell. */
    readonly cause?: string,
  ) {}
}

export function fail(name: ErrorName, cause?: string): never {
  throw new Failure(name, cause);
}

export function check(condition: unknown, name: ErrorName = "InvalidValue", cause?: string): asserts condition {
  if (!condition) fail(name, cause);
}

export function wordsFor(code: number): { name: string; text: string } {
  const found = Object.entries(errors).find(([, [each]]) => each === code);
  if (!found) return { name: "unrecognized error code", text: "unrecognized error code" };
  return { name: code === 0 ? "cudaSuccess" : `cudaError${found[0]}`, text: found[1][1] };
}

const faultErrors: Record<string, ErrorName | undefined> = {
  assert: "Assert",
  "illegal-address": "IllegalAddress",
  "out-of-bounds": "IllegalAddress",
  freed: "IllegalAddress",
  "stack-overflow": "IllegalAddress",
  misaligned: "MisalignedAddress",
  timeout: "LaunchTimeout",
  "loop-budget": "LaunchTimeout",
};

export const errorForFault = (kind: string): ErrorName => faultErrors[kind] ?? "LaunchFailure";
