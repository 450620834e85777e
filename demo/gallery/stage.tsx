import { useSignal } from "@preact/signals";
import { ImagePlus, Maximize, Pause, Play, RotateCcw } from "lucide-preact";
import type { TargetedKeyboardEvent, TargetedPointerEvent, VNode } from "preact";
import { useCallback, useEffect, useMemo, useRef } from "preact/hooks";
import { currentDevice } from "../app/device.ts";
import { Button, FileButton, Segmented, Select, Slider } from "../ui/controls.tsx";
import { Notice } from "../ui/feedback.tsx";
import { useDroppedFiles } from "../ui/files.ts";
import { formatTime } from "../ui/format.ts";
import type { Control } from "./controls.ts";
import { ASPECT, type Demo, details } from "./demo.ts";
import { Player, playing } from "./player.ts";
import { Schedule } from "./schedule.tsx";

const AUTOMATIC = "Automatic detail";
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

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

function Screen({ demo, player }: { readonly demo: Demo; readonly player: Player }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  /** Where the pointer was last, or where the arrow keys have taken its stand-in. */
  const point = useRef({ x: ASPECT / 2, y: 0.5 });
  useEffect(() => {
    player.run(canvas.current as HTMLCanvasElement);
    return () => player.stop();
  }, [player]);

  const moveTo = (x: number, y: number): void => {
    player.drag({ x, y, dx: x - point.current.x, dy: y - point.current.y });
    point.current = { x, y };
  };
  const onPointer = (event: TargetedPointerEvent<HTMLCanvasElement>): void => {
    const { currentTarget: target, pointerId } = event;
    const [x, y] = [(ASPECT * event.offsetX) / target.clientWidth, event.offsetY / target.clientHeight];
    if (event.type === "pointerdown") {
      target.setPointerCapture(pointerId);
      point.current = { x, y };
    }
    if (target.hasPointerCapture(pointerId)) moveTo(x, y);
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLCanvasElement>): void => {
    const arrow = arrows[event.key];
    if (arrow) moveTo(point.current.x + 0.04 * arrow[0], point.current.y + 0.04 * arrow[1]);
    else if (event.key === " ") playing.value = !playing.value;
    else return;
    event.preventDefault();
  };
  return (
    <canvas
      ref={canvas}
      tabIndex={0}
      aria-label={`${demo.title}. ${demo.hint}, or use the arrow keys.`}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onKeyDown={onKeyDown}
    />
  );
}

function Readout({ demo, player }: { readonly demo: Demo; readonly player: Player }): VNode {
  const [report, failure] = [player.report.value, player.failure.value];
  if (failure) {
    return (
      <pre class="curtain" role="alert">
        {failure}
      </pre>
    );
  }
  if (!report) {
    return (
      <div class="curtain" role="status">
        Translating {demo.id}.ptx
        <progress />
      </div>
    );
  }
  return (
    <p class="readout" data-frame={report.count} data-still={report.isLast}>
      <span>
        <b>{formatTime(report.ms)}</b> {report.count === 1 ? "to the first frame" : "a frame"} · {report.caption}
      </span>
      <span>{demo.hint}</span>
    </p>
  );
}

export function Stage({ demo }: { readonly demo: Demo }): VNode {
  const device = currentDevice();
  const fitted = useSignal(device.kind === "emulator" ? 0 : device.isSoftware ? 1 : 3);
  /** The most detail that has not proved too much. */
  const ceiling = useRef(details.length - 1);
  const chosen = useSignal<(typeof details)[number] | typeof AUTOMATIC>(AUTOMATIC);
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

  return (
    <section class="stage" aria-label={demo.title}>
      <div class="picture" ref={picture}>
        <Screen key={`${detail} ${restarts.value}`} demo={demo} player={player} />
        <Readout demo={demo} player={player} />
      </div>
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
            }}
          />
          <Button icon={RotateCcw} label="Restart" iconOnly onClick={() => restarts.value++} />
          {document.fullscreenEnabled && (
            <Button icon={Maximize} label="Full screen" iconOnly onClick={() => picture.current?.requestFullscreen()} />
          )}
        </div>
        <p>{demo.about}</p>
      </div>
      <div class="knobs">
        {demo.controls.map((control) => (
          <Knob key={control.label} control={control} />
        ))}
      </div>
      <Schedule player={player} />
    </section>
  );
}
