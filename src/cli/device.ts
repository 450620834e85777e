import { type Context, type ContextOptions, createContext, platform } from "../index.ts";
import { UsageError } from "../runtime/errors.ts";

export interface DeviceFlags {
  readonly device: "auto" | "webgpu" | "emulator";
  readonly baseline?: boolean;
  readonly exact?: boolean;
  readonly doubles?: "exact" | "fast";
  readonly generalForms?: boolean;
  readonly subgroupMatrices?: boolean;
  readonly waitLimit?: number;
  readonly sanitize?: boolean;
}

export function contextOptionsOf(flags: DeviceFlags): ContextOptions {
  const { device, baseline, exact, doubles, generalForms, subgroupMatrices, waitLimit, sanitize } = flags;
  if (sanitize && device === "webgpu") throw new UsageError("--sanitize runs on the emulator: drop --device webgpu");
  return {
    device: sanitize ? "emulator" : device,
    baseline,
    exact,
    doubles,
    generalForms,
    subgroupMatrices,
    waitLimit,
    emulator: { checkers: sanitize },
    onFallback: (reason) => console.error(`note: running on the emulator: ${reason}`),
  };
}

/** Runs `work` on a context that the flags describe. */
export async function withContext<T>(
  flags: DeviceFlags,
  options: ContextOptions,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  const context = await createContext({ ...contextOptionsOf(flags), ...options });
  try {
    return await work(context);
  } finally {
    context.dispose();
  }
}

export async function listDevices(): Promise<void> {
  const devices = await platform.devices();
  for (const { kind, name, vendor, limits, features } of devices) {
    console.log(`${kind}: ${name}${vendor ? ` (${vendor})` : ""}`);
    for (const [limit, value] of Object.entries(limits)) console.log(`  ${limit}: ${value}`);
    if ([...features].length > 0) console.log(`  features: ${[...features].sort().join(", ")}`);
  }
  if (!devices.some(({ kind }) => kind === "webgpu")) {
    console.error("note: no WebGPU adapter was found. Node needs the `webgpu` package and a GPU driver.");
  }
}
