export type { Breakpoint, CodeLocation, MemoryLocation, ThreadFilter } from "./debugger/breakpoints.ts";
export type { BasicBlockRange, FunctionCode } from "./debugger/code.ts";
export { Debugger, type DebuggerOptions, type StepUnit } from "./debugger/debugger.ts";
export type { Stop, StopReason } from "./debugger/stop.ts";
export type { RegisterValue, StackFrame, Thread, VariableInfo } from "./debugger/thread.ts";
export type {
  Checker,
  EmulatorOptions,
  ExternalCall,
  ExternalFunction,
  LaunchInfo,
  MemoryAccess,
  Place,
  Report,
  ReportKind,
  ThreadId,
  TraceEvent,
  Tracer,
} from "./options.ts";
export { type ProfileCounts, type ProfileRow, Profiler } from "./profiler.ts";
export { EmulatorFault, formatReport } from "./reports.ts";
