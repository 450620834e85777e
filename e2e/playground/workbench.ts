import { deflateSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { test as base, button, expect, field, tab, viewport } from "./site.ts";

export { viewport };

export const test = base.extend<{ bench: Page }>({
  /** The workbench on the warm page, with the emulator for its device. */
  bench: async ({ warmPage: page }, use, testInfo) => {
    testInfo.slow();
    const errors: Error[] = [];
    const record = (error: Error) => errors.push(error);
    page.on("pageerror", record);
    await field(page, "Device").selectOption("Emulator");
    await use(page);
    page.off("pageerror", record);
    expect(errors).toEqual([]);
  },
});

/** For what may have to wait for the compiler to load. */
export const patiently = { timeout: 180_000 };

export const activity = (page: Page): Locator => field(page, "Activity");
export const printed = (page: Page): Locator => page.getByRole("log");
export const problems = (page: Page): Locator => page.getByRole("list", { name: "Problems" }).getByRole("listitem");
export const table = (page: Page, name: string): Locator => page.getByRole("table", { name, exact: true });
export const source = (page: Page): Locator => page.locator(".sheet:not([hidden])");
export const sourceLine = (page: Page, text: string): Locator => source(page).locator(".cm-line", { hasText: text });
export const drawer = (page: Page, name: string): Locator => page.getByRole("region", { name });

/** The cells of the row with this heading. */
export const row = (page: Page, name: string, heading: string): Locator =>
  table(page, name)
    .getByRole("row")
    .filter({ has: page.getByRole("rowheader", { name: heading, exact: true }) })
    .locator("td");

export async function start(page: Page, mode = "Run", outcome: string | RegExp = "Ran"): Promise<void> {
  await button(page, mode).click();
  await expect(activity(page)).toContainText(outcome, patiently);
}

export async function retype(page: Page, text: string): Promise<void> {
  await source(page).getByRole("textbox").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function pick(page: Page, shelf: string, name: string): Promise<void> {
  await button(page, "Projects").click();
  await tab(page, shelf).click();
  await button(page.getByRole("dialog"), name).click();
}

export async function newProgram(page: Page, text: string): Promise<void> {
  await pick(page, "Projects", "New program");
  await retype(page, text);
}

export async function enter(page: Page, label: string, text: string): Promise<void> {
  await field(page, label).fill(text);
  await field(page, label).press("Enter");
}

export async function drop(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  const entries = Object.entries(files).map(([name, content]) => ({ name, bytes: [...Buffer.from(content)] }));
  const dataTransfer = await page.evaluateHandle((dropped) => {
    const transfer = new DataTransfer();
    for (const { name, bytes } of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent(".workbench", "drop", { dataTransfer });
}

export async function expectValues(page: Page, buffer: string, values: readonly number[]): Promise<void> {
  await tab(page, "Memory").click();
  await field(page, "Buffer").selectOption(buffer);
  await button(page, "Table").click();
  await expect
    .poll(async () => (await table(page, "Values").locator("td").allTextContents()).slice(0, values.length))
    .toEqual(values.map(String));
}

/** A link of version 1. */
export const linkTo = (siteUrl: string, ptx: string, launch: object, cuda = ""): string =>
  `${siteUrl}#/workbench/1.${deflateSync(JSON.stringify({ cuda, ptx, launch: JSON.stringify(launch) })).toString("base64url")}`;
