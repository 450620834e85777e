import type { Ref, TargetedKeyboardEvent, TargetedPointerEvent, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { clamp, formatTime } from "../ui/format.ts";
import { ASPECT, type Demo } from "./demo.ts";
import { type Player, playing } from "./player.ts";

const KEY_STEP = 0.04;
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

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

interface PictureProps {
  readonly demo: Demo;
  readonly player: Player;
  readonly frame: Ref<HTMLDivElement>;
}

/** A player's canvas. Each player gets a new one, so it is the frame around it that takes the focus and the keys. */
export function Picture({ demo, player, frame }: PictureProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { aspect = ASPECT, Inset } = demo;
  /** Where the pointer was last, or where the arrow keys have taken its stand-in. */
  const point = useRef({ x: aspect / 2, y: 0.5 });
  useEffect(() => {
    player.run(canvas.current as HTMLCanvasElement);
    return () => player.stop();
  }, [player]);

  const onPointer = (event: TargetedPointerEvent<HTMLCanvasElement>): void => {
    const { currentTarget: target, pointerId } = event;
    const [x, y] = [(aspect * event.offsetX) / target.clientWidth, event.offsetY / target.clientHeight];
    if (event.type === "pointerdown") {
      target.setPointerCapture(pointerId);
      point.current = { x, y };
    }
    if (!target.hasPointerCapture(pointerId)) return;
    player.drag({ x, y, dx: x - point.current.x, dy: y - point.current.y });
    point.current = { x, y };
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLDivElement>): void => {
    // Alt and an arrow is the browser's Back or Forward.
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in arrows) {
      const [dx, dy] = arrows[event.key].map((sign) => KEY_STEP * sign);
      point.current = { x: clamp(point.current.x + dx, 0, aspect), y: clamp(point.current.y + dy, 0, 1) };
      player.drag({ ...point.current, dx, dy, isByKey: true });
    } else if (event.key === " " && !demo.openImage) playing.value = !playing.value;
    else return;
    event.preventDefault();
  };
  return (
    <div
      class="picture"
      ref={frame}
      role="application"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys itself
      tabIndex={0}
      aria-label={`${demo.title}. ${demo.hint}, or use the arrow keys.`}
      onKeyDown={onKeyDown}
    >
      {Inset && <Inset playing={playing.value} />}
      <canvas
        key={player}
        ref={canvas}
        style={{ aspectRatio: aspect }}
        onPointerDown={onPointer}
        onPointerMove={onPointer}
      />
      <Readout demo={demo} player={player} />
    </div>
  );
}
