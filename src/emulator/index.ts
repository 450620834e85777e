export type { Checker } from "./checkers/names.ts";
export { configureEmulator } from "./configure.ts";
export type {
  Breakpoint,
  BreakpointFilter,
  CodeLocation,
  MemoryLocation,
  ThreadFilter,
} from "./debugger/breakpoints.ts";
export type { BasicBlockRange, FunctionCode } from "./debugger/code.ts";
export type { Unavailable } from "./debugger/datum.ts";
export { Debugger, type DebuggerOptions } from "./debugger/debugger.ts";
export type { StepUnit, ThreadTarget } from "./debugger/goals.ts";
export type { RegisterValue } from "./debugger/registers.ts";
export type { SourceFrame } from "./debugger/source-frame.ts";
export type { SourceValue } from "./debugger/source-value.ts";
export type { BlockState, Stop, StopReason } from "./debugger/stop.ts";
export type { StackFrame, Thread, VariableInfo } from "./debugger/thread.ts";
export type { ExternalCall, ExternalFunction } from "./externals.ts";
export type { EmulatorChanges, EmulatorOptions } from "./options.ts";
export type { Place, Report, ReportKind, ThreadId } from "./reports.ts";
export { EmulatorFault, formatReport } from "./reports.ts";
export { type ProfileCounts, type ProfileRow, Profiler } from "./tracing/profiler.ts";
export type { LaunchInfo, MemoryAccess, TraceEvent, Tracer } from "./tracing/tracing.ts";
