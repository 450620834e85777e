import { useSignal, useSignalEffect } from "@preact/signals";
import type { FunctionComponent, VNode } from "preact";
import { Select } from "../ui/controls.tsx";
import { Notice } from "../ui/feedback.tsx";
import { chooseDevice, chosenDevice, devices } from "./device.ts";
import { route } from "./route.ts";
import { ThemeSwitch } from "./theme.tsx";

const pages = [
  { id: "gallery", title: "Gallery", load: async () => (await import("../gallery/gallery.tsx")).Gallery },
  { id: "workbench", title: "Workbench", load: async () => (await import("../workbench/workbench.tsx")).Workbench },
  { id: "policies", title: "Policies", load: async () => (await import("../policies/policies.tsx")).Policies },
  { id: "self-test", title: "Self-test", load: async () => (await import("../self-test/self-test.tsx")).SelfTest },
];

const currentPage = (): (typeof pages)[number] => pages.find(({ id }) => id === route.value.page) ?? pages[0];

/** A page's code is fetched on demand, and may be gone once the site has been published anew. */
function LoadFailure(): VNode {
  return <Notice>This page could not be loaded. Check the connection, and reload.</Notice>;
}

export function App(): VNode {
  const loaded = useSignal<Record<string, FunctionComponent>>({});
  useSignalEffect(() => {
    const { id, title, load } = currentPage();
    document.title = `${title} · Warploom`;
    load()
      .catch(() => LoadFailure)
      .then((Page) => {
        loaded.value = { ...loaded.peek(), [id]: Page };
      });
  });
  const current = currentPage();
  const Page = loaded.value[current.id];
  const deviceNames = devices.value.map(({ kind, name }) => (kind === "webgpu" ? `WebGPU: ${name}` : "Emulator"));
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#/">
          <img src="./logo.svg" alt="" width="26" height="26" />
          Warploom
        </a>
        <nav aria-label="Pages">
          {pages.map(({ id, title }) => (
            <a key={id} href={`#/${id}`} aria-current={id === current.id ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <Select
          label="Device"
          options={deviceNames}
          value={deviceNames[chosenDevice.value]}
          onChange={(_, index) => chooseDevice(index)}
        />
        <ThemeSwitch />
      </header>
      {devices.value.every(({ kind }) => kind !== "webgpu") && (
        <Notice>
          This browser offers no WebGPU, so kernels run on Warploom's emulator: on the CPU, smaller and slower.
        </Notice>
      )}
      {Page && <Page />}
    </>
  );
}
