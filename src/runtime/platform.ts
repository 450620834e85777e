import { version } from "../../package.json";
import type { DeviceLimits } from "./backend.ts";

/** Something that runs kernels. */
export interface Device {
  readonly kind: "webgpu" | "emulator";
  readonly name: string;
  readonly vendor: string;
  /** It runs on the CPU: the emulator, or an adapter such as SwiftShader. */
  readonly isSoftware: boolean;
  /** At its best; a `baseline` context has less. */
  readonly limits: DeviceLimits;
  /** WebGPU's optional features, of the adapter and of the language. */
  readonly features: ReadonlySet<string>;
}

/** Lists devices. */
export class Platform {
  readonly name: string = "Warploom";
  /** That of the package. */
  readonly version: string = version;
  readonly #discover: () => Promise<readonly Device[]>;
  #devices: Promise<readonly Device[]> | undefined;

  /** @internal */
  constructor(discover: () => Promise<readonly Device[]>) {
    this.#discover = discover;
  }

  /** The WebGPU adapters, best first, then the emulator. They are looked for once, and are the same objects ever after. */
  devices(): Promise<readonly Device[]> {
    this.#devices ??= this.#discover().catch((error) => {
      this.#devices = undefined;
      throw error;
    });
    return this.#devices;
  }
}
