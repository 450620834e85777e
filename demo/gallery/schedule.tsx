import { Graph, layout } from "@dagrejs/dagre";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { TaskNode } from "warploom/stf";
import { Timeline } from "../ui/timeline.tsx";
import type { Player } from "./player.ts";

const BOX = { width: 92, height: 28 };
const GAP = 44;

function TaskGraph({ tasks }: { readonly tasks: readonly TaskNode[] }): VNode {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 10, edgesep: 10, ranksep: GAP, marginx: 2, marginy: 2 });
  for (const { id } of tasks) graph.setNode(`${id}`, { ...BOX });
  for (const { id, dependencies } of tasks)
    for (const cause of dependencies) if (graph.hasNode(`${cause}`)) graph.setEdge(`${cause}`, `${id}`, {});
  layout(graph);
  const { width, height } = graph.graph();
  return (
    <svg class="task-graph" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="Task graph">
      {graph.edges().map(({ v, w }) => {
        const [from, to] = [graph.node(v), graph.node(w)];
        const [start, end] = [from.x + BOX.width / 2, to.x - BOX.width / 2];
        const curve = `M${start} ${from.y}H${end - GAP}C${end - GAP / 2} ${from.y} ${end - GAP / 2} ${to.y} ${end} ${to.y}`;
        return <path key={`${v} ${w}`} d={`${curve}m-6 -4l6 4l-6 4`} />;
      })}
      {tasks.map(({ id, label }) => (
        <g key={id} transform={`translate(${graph.node(`${id}`).x} ${graph.node(`${id}`).y})`}>
          <rect x={-BOX.width / 2} y={-BOX.height / 2} rx={BOX.height / 2} {...BOX} />
          <text>{label}</text>
        </g>
      ))}
    </svg>
  );
}

/** How a frame's tasks were ordered and run. Reading a trace takes time, so it is renewed only when the demo rests. */
export function Schedule({ player }: { readonly player: Player }): VNode | null {
  const shown = useRef<VNode>(null);
  const report = player.report.value;
  const schedule = report && (report.count === 1 || report.isLast) ? player.scene?.schedule?.() : undefined;
  if (schedule) {
    shown.current = (
      <div class="schedule">
        <h3>The order that was inferred</h3>
        <TaskGraph tasks={schedule.tasks} />
        <h3>Frame {report?.count} on its streams</h3>
        <Timeline trace={schedule.trace} since={player.enqueuedAt} />
      </div>
    );
  }
  return shown.current;
}
