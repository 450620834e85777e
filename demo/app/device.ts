import { signal } from "@preact/signals";
import { type Context, type ContextOptions, createContext, type Device, platform } from "warploom";
import { recall, remember } from "./storage.ts";

/** Stops a runaway kernel before the browser takes the device away. */
export const LOOP_BUDGET = 1 << 20;

export const devices = signal<readonly Device[]>([]);
export const chosenDevice = signal(0);

export async function findDevices(): Promise<void> {
  devices.value = await platform.devices();
  const wanted = recall("localStorage", "device");
  chosenDevice.value = Math.max(
    0,
    devices.value.findIndex(({ name }) => name === wanted),
  );
}

export function chooseDevice(index: number): void {
  chosenDevice.value = index;
  remember("localStorage", "device", currentDevice().name);
}

export const currentDevice = (): Device => devices.value[chosenDevice.value];

export function openContext(options: ContextOptions): Promise<Context> {
  // Every frame and run awaits its queue, so the only failures left over are those of work that was stopped.
  const onUnhandledError = (): void => {};
  return createContext({
    device: currentDevice(),
    loopBudget: LOOP_BUDGET,
    profiling: true,
    onUnhandledError,
    ...options,
  });
}
