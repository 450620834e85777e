export { type ContextOptions, createContext, platform } from "./create-context.ts";
export {
  CompileError,
  type Diagnostic,
  InternalError,
  type SourceLocation,
  type Span,
  WarploomError,
} from "./ptx/diagnostics.ts";
export type { AddressMode, ChannelType } from "./ptx/images.ts";
export type { Dim3 } from "./ptx/types.ts";
export type { KernelArgument, Struct, StructField, TypedScalar } from "./runtime/arguments.ts";
export type { DeviceLimits, Translation } from "./runtime/backend.ts";
export type { CommandTarget, LaunchOptions, MappedMemory } from "./runtime/command-target.ts";
export type { AllocationInfo, AllocationOptions, Context, MemoryUsage } from "./runtime/context.ts";
export { defineStruct, type FieldType } from "./runtime/define-struct.ts";
export type { ImageSource } from "./runtime/display.ts";
export { DeviceError, type Fault, KernelFault, LaunchError, OutOfMemoryError, UsageError } from "./runtime/errors.ts";
export type { CommandOptions, DeviceEvent, EventStatus, EventTimes } from "./runtime/event.ts";
export type { Graph, GraphLaunch, Recorder } from "./runtime/graph.ts";
export type { ArrayType, TypedArray } from "./runtime/host-data.ts";
export type { DeviceImage, ImageOptions, ImageRegion, Sampling, Texture } from "./runtime/image.ts";
export type { Extent, Kernel, LaunchShape } from "./runtime/kernel.ts";
export type { DeviceArray, DeviceMemory, FillValue, HostData, RegionShape } from "./runtime/memory.ts";
export type { Module, ModuleSource, ModuleTypes, PtxSource, Signatures, WgslSource } from "./runtime/module.ts";
export type { KernelParameter } from "./runtime/parameters.ts";
export type { Device, Platform } from "./runtime/platform.ts";
export type { Queue, QueueOptions, Stream, StreamOptions } from "./runtime/queue.ts";
export type { Pointer, StructArray, StructType, StructValue } from "./runtime/structs.ts";
export type { Trace } from "./runtime/trace.ts";
