import type { DeviceArray } from "warploom";
import { createTaskContext, type LogicalData } from "warploom/stf";
import { slider } from "../controls.ts";
import { cover, type Demo, type Scene, type Setting } from "../demo.ts";
import cuda from "./islands.cu?raw";
import ptx from "./islands.ptx?raw";

const sea = slider("Sea level", 0.52, { min: 0.3, max: 0.7 });
const sun = slider("Sun", 215, { min: 0, max: 360, step: 1, format: (degrees) => `${degrees}°` });
const cloudCover = slider("Clouds", 0.3, { min: 0, max: 0.6 });

function start({ context, module, detail, pixels, width, height }: Setting): Scene {
  const { queue } = context;
  const tasks = createTaskContext(context, { profiling: true });
  const [plates, ridges, rain, clouds, terrain, light, ground] = Array.from({ length: 7 }, () =>
    tasks.data(Float32Array, [height, width]),
  );
  const eachPixel = cover(width, height);
  let [east, wind] = [3.2, 0];

  /** A task whose kernel takes the map that it writes, those that it reads, the size and some numbers. */
  function submit(label: string, kernel: string, [output, ...inputs]: LogicalData[], numbers: number[]): void {
    const accesses = Object.fromEntries([output.write(), ...inputs.map((map) => map.read())].entries());
    tasks.task(
      accesses,
      (maps, stream) => {
        const args = [...(Object.values(maps) as DeviceArray[]), width, height, ...numbers];
        stream.launch(module.kernel(kernel), eachPixel, args);
      },
      { label },
    );
  }

  return {
    frame({ playing }) {
      if (playing) [east, wind] = [east + 1 / height, wind + 0.7 / height];
      const bearing = (sun.state.value * Math.PI) / 180;
      const layers = 4 + Math.min(detail, 3);
      submit("plates", "scatter", [plates], [east, 2.6, layers + 1]);
      submit("ridges", "scatter", [ridges], [east + 40, 7, layers - 1]);
      submit("rain", "scatter", [rain], [east + 80, 9, 3]);
      submit("clouds", "scatter", [clouds], [east + wind + 120, 3.4, layers]);
      submit("terrain", "uplift", [terrain, plates, ridges], [sea.state.value]);
      submit("light", "illuminate", [light, terrain], [bearing]);
      submit("ground", "vegetate", [ground, terrain, rain], []);
      const picture = tasks.task(
        { ground: ground.read(), light: light.read(), clouds: clouds.read() },
        (maps, stream) => {
          const args = [pixels, maps.ground, maps.light, maps.clouds, width, height, bearing, cloudCover.state.value];
          stream.launch(module.kernel("compose"), eachPixel, args);
        },
        { label: "picture", waitFor: [queue.marker()] },
      );
      // The pixels belong to the page's queue, so events order this task with it.
      queue.barrier({ waitFor: [picture] });
      return { more: playing, caption: "8 tasks" };
    },
    drag({ dx }) {
      east -= dx;
    },
    schedule: () => ({ tasks: tasks.graph().slice(-8), trace: tasks.trace() }),
  };
}

export const islands: Demo = {
  id: "islands",
  title: "Task graph",
  shows: "Inferred dependencies",
  about:
    "Eight tasks build these islands. Each names the maps that it reads and writes, and warploom/stf works out their order and their streams.",
  hint: "Drag to sail",
  cuda,
  ptx,
  spotlight: "clear = fminf",
  widths: [160, 384, 768, 1152, 1600],
  controls: [sea, sun, cloudCover],
  start,
};
