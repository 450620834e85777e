import * as z from "zod";
import { addressModes } from "../ptx/images.ts";
import { elementTypes, scalarTypes } from "./elements.ts";
import type { ArgumentSpec, ArraySpec, LaunchFile, Tolerance } from "./format.ts";

/** The shape of a launch file. What relates one key to another is in `rules.ts`. */
export function createSchemas(): {
  launchFile: z.ZodType<LaunchFile>;
  array: z.ZodType<ArraySpec>;
  tolerance: z.ZodType<Tolerance>;
} {
  const count = z.int().min(0);
  const extent = z.int().min(1);
  const scalar = z.union([z.number(), z.string()], "must be a number or a string");
  const shape = z.array(extent, "must be a list of 1 to 3 numbers, such as [256]").min(1).max(3);

  const array = z.strictObject({
    type: z.enum(elementTypes),
    length: count.optional().describe("The number of elements. Alone, it gives zeros."),
    fill: scalar.optional().describe("The value of every element."),
    iota: z
      .tuple([scalar, scalar], "must be [start, step]")
      .optional()
      .describe("[start, step]: element i is start + i * step."),
    random: z.strictObject({ seed: z.int(), min: scalar, max: scalar }).optional(),
    // The rules check the elements, and stop after the first few of what may be millions of mistakes.
    values: z.array(z.any().meta({ type: ["number", "string", "null"] })).optional(),
    base64: z.string().optional().describe("Little-endian bytes."),
    file: z.string().min(1).optional().describe("A .npy file, or raw little-endian bytes, relative to this file."),
  });

  const image = z.strictObject({
    buffer: z.string().describe("The buffer that the image starts as a copy of."),
    width: extent,
    height: extent.optional(),
    depth: extent.optional(),
    layered: z.boolean().optional().describe("The depth counts layers."),
    channels: z.literal([1, 2, 4]).optional(),
  });

  const argument: z.ZodType<ArgumentSpec> = z.strictObject(
    {
      ...Object.fromEntries(scalarTypes.map((type) => [type, scalar.optional()])),
      buffer: z.string().optional().describe("Passes this buffer's address."),
      offset: z.int().optional().describe("Bytes added to the buffer's address."),
      struct: z.array(z.lazy(() => argument)).optional(),
      texture: image
        .extend({
          filter: z.enum(["point", "linear"]).optional(),
          address: z.enum(addressModes).optional(),
          normalized: z.boolean().optional().describe("Coordinates run from 0 to 1."),
          normalizedValues: z.boolean().optional().describe("8- and 16-bit integers read as floats."),
        })
        .optional(),
      surface: image.optional().describe("An image that is copied back to its buffer after the launch."),
    },
    {
      error: ({ code }) =>
        code === "invalid_type" ? 'must name its type, such as {"i32": 7} or {"buffer": "x"}' : undefined,
    },
  );

  const launch = z.strictObject({
    kernel: z.string().min(1).describe("The PTX entry name, or the kernel's C++ name."),
    grid: shape,
    block: shape,
    args: z.array(argument).optional(),
    shared: count.optional().describe("Dynamic shared memory, in bytes."),
    cooperative: z.boolean().optional().describe("The kernel synchronises the grid."),
    repeat: count.max(1_000_000).optional().describe("Times in a row."),
  });

  const tolerance = z.strictObject({
    rtol: z.number().min(0).optional(),
    atol: z.number().min(0).optional(),
    ulp: z.number().min(0).optional(),
    sorted: z.boolean().optional().describe("Sorts both sides first."),
  });

  const launchFile = z
    .strictObject({
      $schema: z.string().optional(),
      about: z.string().optional().describe("One line for people."),
      ptx: z.string().min(1).optional().describe("The module, a .ptx or .cu file, relative to this file."),
      buffers: z.record(z.string(), array).optional().describe("Device allocations by name."),
      symbols: z.record(z.string(), array).optional().describe("Contents of the module's variables."),
      launches: z.array(launch),
      check: z.record(z.string(), tolerance).optional().describe("The buffers that are the result."),
      stdout: z.enum(["ordered", "unordered"]).optional().describe("printf's lines are part of the result."),
    })
    .meta({ title: "Warploom launch file" });

  return { launchFile, array, tolerance };
}
