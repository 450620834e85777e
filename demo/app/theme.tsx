import { signal, useSignalEffect } from "@preact/signals";
import { Moon, Sun } from "lucide-preact";
import type { VNode } from "preact";
import { Button } from "../ui/controls.tsx";
import { recall, remember } from "./storage.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});
const choice = signal(recall("localStorage", "theme"));

export function ThemeSwitch(): VNode {
  useSignalEffect(() => {
    document.documentElement.dataset.theme = choice.value ?? "";
  });
  const isDark = choice.value ? choice.value === "dark" : systemIsDark.value;
  const toggle = (): void => {
    choice.value = isDark ? "light" : "dark";
    remember("localStorage", "theme", choice.value);
  };
  return <Button icon={isDark ? Sun : Moon} label={isDark ? "Light theme" : "Dark theme"} iconOnly onClick={toggle} />;
}
