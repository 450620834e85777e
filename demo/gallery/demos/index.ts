import type { Demo } from "../demo.ts";
import { filters } from "./filters.ts";
import { fluid } from "./fluid.ts";
import { galaxy } from "./galaxy.ts";
import { islands } from "./islands.ts";
import { mandelbrot } from "./mandelbrot.ts";
import { tracer } from "./tracer.ts";
import { transformer } from "./transformer.ts";

export const demos: readonly Demo[] = [galaxy, transformer, fluid, tracer, mandelbrot, filters, islands];
