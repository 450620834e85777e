/** Which of the workbench's views are on show. */
import { batch, signal } from "@preact/signals";
import { LAUNCH_FILE } from "../project/project.ts";
import { cursor, type Place, project, showFile } from "../project/state.ts";

export const views = ["Console", "Problems", "Memory", "Profile", "Debugger", "Timeline"] as const;
export type View = (typeof views)[number];

export const view = signal<View>("Console");

/** The two drawers: the tab that was last picked in each, and whether it was opened or closed by hand. */
export const setupDrawer = signal<{ tab?: string; isOpen?: boolean }>({});
export const compiledDrawer = signal<{ tab?: string; isOpen?: boolean }>({});

/** Brings a line into sight, in whichever pane has it. */
export function reveal(place: Place): void {
  batch(() => {
    cursor.value = place;
    if (project.peek().files.some(({ name }) => name === place.file)) showFile(place.file);
    else if (place.file === LAUNCH_FILE) setupDrawer.value = { tab: "JSON", isOpen: true };
    else compiledDrawer.value = { tab: "PTX", isOpen: true };
  });
}
