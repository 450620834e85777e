import { afterAll, beforeAll } from "vitest";
import { createContext } from "warploom";
import { createTaskContext } from "warploom/stf";
import ptx from "./kernels.ptx?raw";

/** Opens devices for a test file. */
export function useDevices(...options) {
  const devices = [];
  beforeAll(async () => void devices.push(...(await Promise.all(options.map((each) => createContext(each))))));
  afterAll(() => {
    for (const device of devices) device.dispose();
  });
  return devices;
}

export const kernelFrom = (device, name) => createTaskContext(device).loadKernel(ptx, name);
