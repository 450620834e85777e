import type { Shader } from "../compiler/plan.ts";
import type { Job, Launch, PtxCode, Translation } from "../runtime/backend.ts";
import { BlockEncoder } from "./block-encoder.ts";
import type { BufferBinder } from "./buffer-binder.ts";
import { RoundEncoder } from "./round-encoder.ts";
import type { GpuPlan, Services } from "./services.ts";
import type { Submission } from "./submission.ts";

/** How to run a PTX kernel on certain memory: a binder for that memory, and the encoder that its shader needs. */
export class PtxPlan implements GpuPlan {
  readonly iterative: boolean;
  readonly volatile: boolean;
  readonly #blocks: BlockEncoder;
  #rounds: RoundEncoder | undefined;

  constructor(
    private readonly services: Services,
    private readonly code: PtxCode,
    private readonly binder: BufferBinder,
    { control }: Launch,
  ) {
    const { shader, usesSlabs, logs } = binder.bound.variant.general;
    this.iterative = shader.resumable || control !== undefined;
    this.volatile = usesSlabs || logs || shader.premises.unexposedAllocations.length > 0;
    this.#blocks = new BlockEncoder(services, code, binder);
  }

  get shader(): Shader {
    return this.binder.shader;
  }

  get translation(): Translation {
    const { wgsl, ptxLines, generalForms } = this.shader;
    return { wgsl, ptxLines, generalForms };
  }

  obstacle(): Promise<unknown> | undefined {
    return this.binder.obstacle();
  }

  encode(submission: Submission, launch: Launch, job: Job): void {
    if (this.binder.bound.variant.general.shader.resumable) {
      this.#rounds ??= new RoundEncoder(this.services, this.code, this.binder);
      this.#rounds.encode(submission, launch, job);
    } else this.#blocks.encode(submission, launch, job);
  }

  abandon(job: Job): void {
    this.#rounds?.abandon(job);
  }
}
