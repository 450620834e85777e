/** What the formats that hold a project have in common: links, the browser's store and archives. */
import * as z from "zod";
import { isFileName, type ProjectFile } from "./project.ts";

export const settingsSchema = z.object({
  name: z.string(),
  args: z.string(),
  stdin: z.string(),
  flags: z.string(),
  lesson: z.string().optional(),
});

const hasDistinctNames = (files: readonly ProjectFile[]): boolean =>
  new Set(files.map(({ name }) => name)).size === files.length;

const fileSchema = z.object({
  name: z.string().refine(isFileName),
  content: z.union([z.string(), z.instanceof(Uint8Array)]),
});

export const projectSchema = settingsSchema.extend({
  launch: z.string(),
  files: z.array(fileSchema).min(1).refine(hasDistinctNames),
});
