import type { FunctionComponent } from "preact";
import type { Context, ContextOptions, DeviceArray, LaunchShape, Module, Trace } from "warploom";
import type { TaskNode } from "warploom/stf";
import type { Control } from "./controls.ts";

/** How much work a demo takes on: from what the emulator can bear to what a large GPU wants. */
export const details = ["Tiny", "Low", "Medium", "High", "Ultra"] as const;
export type ByDetail<T> = readonly [T, T, T, T, T];

export interface Demo {
  readonly id: string;
  readonly title: string;
  /** The CUDA features that it shows. */
  readonly shows: string;
  readonly about: string;
  readonly hint: string;
  readonly cuda: string;
  readonly ptx: string;
  /** The line of CUDA that is marked at first: one that contains this text. */
  readonly spotlight: string;
  /** The kernels that are not launched in `TILE`s. */
  readonly blocks?: Readonly<Record<string, readonly number[]>>;
  readonly widths: ByDetail<number>;
  /** The canvas's width over its height, if that is not `ASPECT`. */
  readonly aspect?: number;
  readonly contextOptions?: ContextOptions;
  readonly controls: readonly Control[];
  /** What shares the picture's frame with the canvas. */
  readonly Inset?: FunctionComponent<{ readonly playing: boolean }>;
  /** What follows the controls. `replay` restarts the demo, and plays it. */
  readonly Panel?: FunctionComponent<{ readonly replay: () => void }>;
  /** Fetches what `start` needs. */
  prepare?(): Promise<void>;
  start(setting: Setting): Scene;
  /** Puts back what its scenes have changed outside themselves, such as a control that they move. */
  restart?(): void;
  openImage?(file: File): Promise<void>;
}

/** What a scene works with. It frees nothing: its context is closed after it. */
export interface Setting {
  readonly context: Context;
  readonly module: Module;
  /** An index into `details`. */
  readonly detail: number;
  /** What is shown after each frame. */
  readonly pixels: DeviceArray<Uint32Array>;
  readonly width: number;
  readonly height: number;
}

/** A drag, in units of the picture's height from its top left corner. */
export interface Drag {
  readonly x: number;
  readonly y: number;
  readonly dx: number;
  readonly dy: number;
  /** An arrow key made it, so there is no pointer at `x` and `y` to jump to. */
  readonly isByKey?: boolean;
}

export interface Frame {
  /** False while paused: time stands still, and the controls still work. */
  readonly playing: boolean;
  /** How many pieces of work would fit the frame, for a scene that can divide its work. At least 1. */
  readonly effort: number;
}

export interface Outcome {
  readonly caption: string;
  /** Whether another frame would differ from this one. */
  readonly more: boolean;
  /** The pieces of work that it did. */
  readonly effort?: number;
  /** The scene has made what the visitor would be sorry to lose, so automatic detail must not replace it. */
  readonly keepsDetail?: boolean;
  /** What it does with results that it reads back. The frame ends when that has. */
  readonly reading?: Promise<void>;
}

export interface Scene {
  /** Enqueues a frame's work. */
  frame(frame: Frame): Outcome;
  drag(drag: Drag): void;
  /** The last frame's tasks, and the trace of the queue that ran them. */
  schedule?(): { readonly tasks: readonly TaskNode[]; readonly trace: Trace };
}

export const ASPECT = 1.6;
export const TILE = [16, 8] as const;

/** A thread for each cell of a grid. */
export function cover(width: number, height: number): LaunchShape {
  return { grid: [Math.ceil(width / TILE[0]), Math.ceil(height / TILE[1])], block: TILE };
}
