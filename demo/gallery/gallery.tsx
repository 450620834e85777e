import "../styles/gallery.css";
import "../styles/transformer.css";
import type { VNode } from "preact";
import { chosenDevice } from "../app/device.ts";
import { route } from "../app/route.ts";
import { demos } from "./demos/index.ts";
import { Listing } from "./listing.tsx";
import { Stage } from "./stage.tsx";

const thumbnails = import.meta.glob<string>("./thumbnails/*.webp", { eager: true, query: "?url", import: "default" });

export function Gallery(): VNode {
  const demo = demos.find(({ id }) => id === route.value.detail) ?? demos[0];
  return (
    <main class="gallery">
      <div class="intro">
        <h1>
          CUDA kernels, <em>live in your browser.</em>
        </h1>
        <p>
          Warploom translates the PTX that nvcc emits into WebGPU shaders, here on this page. No server and no NVIDIA
          card needed.
        </p>
      </div>
      <nav class="shelf" aria-label="Demos">
        {demos.map(({ id, title, shows }) => (
          <a key={id} href={`#/gallery/${id}`} aria-current={id === demo.id ? "page" : undefined}>
            <img src={thumbnails[`./thumbnails/${id}.webp`]} alt="" width="64" height="48" />
            <b>{title}</b>
            <small>{shows}</small>
          </a>
        ))}
      </nav>
      <Stage key={`${demo.id} ${chosenDevice.value}`} demo={demo} />
      <Listing key={demo.id} demo={demo} />
    </main>
  );
}
