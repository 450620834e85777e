import { useSignal } from "@preact/signals";
import { ImagePlus, Maximize, Pause, Play, RotateCcw } from "lucide-preact";
import type { VNode } from "preact";
import { useCallback, useMemo, useRef } from "preact/hooks";
import { currentDevice } from "../app/device.ts";
import { recall, remember } from "../app/storage.ts";
import { Button, FileButton, Segmented, Select, Slider } from "../ui/controls.tsx";
import { Notice } from "../ui/feedback.tsx";
import { useDroppedFiles } from "../ui/files.ts";
import type { Control } from "./controls.ts";
import { type Demo, details } from "./demo.ts";
import { Picture } from "./picture.tsx";
import { Player, playing } from "./player.ts";
import { Schedule } from "./schedule.tsx";

const AUTOMATIC = "Automatic detail";

function Knob({ control }: { readonly control: Control }): VNode {
  const set = (value: string | number): void => {
    control.state.value = value;
  };
  if (control.kind === "slider") {
    const { label, min, max, step, state, format } = control;
    return <Slider {...{ label, min, max, step }} value={state.value} text={format(state.value)} onChange={set} />;
  }
  return (
    <div class="field">
      <span>{control.label}</span>
      <Segmented label={control.label} options={control.options} value={control.state.value} onChange={set} />
    </div>
  );
}

export function Stage({ demo }: { readonly demo: Demo }): VNode {
  const device = currentDevice();
  const fitted = useSignal(device.kind === "emulator" ? 0 : device.isSoftware ? 1 : 3);
  /** The most detail that has not proved too much. */
  const ceiling = useRef(details.length - 1);
  // What suits a GPU would bring the emulator to a halt, so each kind of device keeps its own.
  const storageKey = `detail.${device.kind}`;
  const kept = recall("localStorage", storageKey);
  const chosen = useSignal<(typeof details)[number] | typeof AUTOMATIC>(
    details.find((each) => each === kept) ?? AUTOMATIC,
  );
  const restarts = useSignal(0);
  const imageProblem = useSignal("");
  const picture = useRef<HTMLDivElement>(null);
  const detail = chosen.value === AUTOMATIC ? fitted.value : details.indexOf(chosen.value);

  const player = useMemo(
    () =>
      new Player(demo, detail, (change) => {
        // A CPU is slow at any detail, and its frame times say more of what else it is doing.
        if (chosen.peek() !== AUTOMATIC || device.isSoftware) return;
        if (change < 0) ceiling.current = Math.max(1, detail - 1);
        fitted.value = Math.min(ceiling.current, detail + 1);
      }),
    [detail, restarts.value],
  );
  const openImage = useCallback(
    async ([file]: File[]) => {
      try {
        await demo.openImage?.(file);
        imageProblem.value = "";
        player.redraw();
      } catch {
        imageProblem.value = `This browser cannot read ${file.name} as an image. Try a JPEG, PNG or WebP file.`;
      }
    },
    [player],
  );
  useDroppedFiles(demo.openImage && openImage);
  const restart = (): void => {
    player.stop();
    demo.restart?.();
    restarts.value++;
  };
  const replay = (): void => {
    playing.value = true;
    restart();
    picture.current?.scrollIntoView({ block: "nearest" });
  };
  const fillScreen = (): void => {
    picture.current?.focus();
    picture.current?.requestFullscreen();
  };

  return (
    <section class="stage" aria-label={demo.title}>
      <Picture demo={demo} player={player} frame={picture} />
      {imageProblem.value && <Notice>{imageProblem.value}</Notice>}
      <div class="caption">
        <h2>{demo.title}</h2>
        <div class="row">
          {demo.openImage ? (
            <FileButton icon={ImagePlus} label="Open a photo" accept="image/*" onFiles={openImage} />
          ) : (
            <Button
              icon={playing.value ? Pause : Play}
              label={playing.value ? "Pause" : "Play"}
              onClick={() => {
                playing.value = !playing.value;
              }}
            />
          )}
          <Select
            label="Detail"
            options={[AUTOMATIC, ...details]}
            value={chosen.value}
            onChange={(value) => {
              chosen.value = value;
              remember("localStorage", storageKey, value);
            }}
          />
          <Button icon={RotateCcw} label="Restart" iconOnly onClick={restart} />
          {document.fullscreenEnabled && <Button icon={Maximize} label="Full screen" iconOnly onClick={fillScreen} />}
        </div>
        <p>{demo.about}</p>
      </div>
      <div class="knobs">
        {demo.controls.map((control) => (
          <Knob key={control.label} control={control} />
        ))}
      </div>
      {demo.Panel && <demo.Panel replay={replay} />}
      <Schedule player={player} />
    </section>
  );
}
