/** What the visitor has chosen on the Policies page. It is kept from one visit to the next. */
import { signal } from "@preact/signals";
import { con, type Policy, par, type Scope } from "warploom/stf";
import * as z from "zod";
import { recall, remember } from "../app/storage.ts";

export const MOST = { levels: 3, devices: 4, computeUnits: 16 };
/** 0 lets the place choose. */
export const widths = [0, 2, 4, 8, 16, 32, 64, 128, 256, 1000];
export const scopeChoices: readonly Scope[][] = [
  [],
  ["device"],
  ["workgroup"],
  ["invocation"],
  ["device", "workgroup"],
  ["workgroup", "invocation"],
  ["device", "workgroup", "invocation"],
];

const upTo = (most: number) => z.int().min(1).max(most);
const levelSchema = z.object({
  kind: z.enum(["par", "con"]),
  width: z.literal(widths),
  scopes: z.array(z.enum(["device", "workgroup", "invocation"])),
});
const recipeSchema = z.object({
  levels: z.array(levelSchema).min(1).max(MOST.levels),
  devices: upTo(MOST.devices),
  computeUnits: upTo(MOST.computeUnits),
});

export type Level = z.infer<typeof levelSchema>;
type Recipe = z.infer<typeof recipeSchema>;

export const WARP_LEVEL: Level = { kind: "con", width: 32, scopes: [] };

function recalled(): Recipe {
  try {
    return recipeSchema.parse(JSON.parse(recall("localStorage", "policy") ?? ""));
  } catch {
    return { levels: [{ kind: "par", width: 0, scopes: [] }, WARP_LEVEL], devices: 2, computeUnits: 6 };
  }
}

export const recipe = signal(recalled());

export function changeRecipe(change: Partial<Recipe>): void {
  recipe.value = { ...recipe.value, ...change };
  remember("localStorage", "policy", JSON.stringify(recipe.value));
}

export function policyOf([{ kind, width, scopes }, ...inner]: readonly Level[]): Policy {
  return (kind === "par" ? par : con)(width, ...scopes, ...(inner.length > 0 ? [policyOf(inner)] : []));
}
