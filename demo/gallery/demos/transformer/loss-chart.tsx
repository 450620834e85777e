import type { VNode } from "preact";
import { formatCount, range } from "../../../ui/format.ts";
import type { Journal } from "./journal.ts";

const series = [
  { key: "learnt", label: "Text it learns" },
  { key: "unseen", label: "Unseen text" },
] as const;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

/** The loss against the logarithm of the step. It fills whatever box it is given, and its text keeps its size. */
export function LossChart({ journal }: { readonly journal: Journal }): VNode {
  const curve = journal.curve.value;
  const last = curve.at(-1);
  const decades = Math.max(2, Math.log10(last?.step ?? 1));
  const top = Math.ceil(Math.max(1, ...curve.map(({ learnt, unseen = 0 }) => Math.max(learnt, unseen))));
  const x = (step: number): number => Math.log10(step) / decades;
  const y = (bits: number): number => 1 - bits / top;
  const shown = series.filter(({ key }) => last?.[key] !== undefined);
  return (
    <section class="loss" aria-label="Loss">
      <h3>
        Loss in bits <output aria-live="off">Step {formatCount(last?.step ?? 0)}</output>
      </h3>
      <svg role="img" aria-label="The loss at each step">
        {range(top + 1)
          .filter((bits) => bits % Math.ceil(top / 4) === 0)
          .map((bits) => (
            <g key={bits} class="level">
              <line x2="100%" y1={percent(y(bits))} y2={percent(y(bits))} />
              <text x="-8" y={percent(y(bits))}>
                {bits}
              </text>
            </g>
          ))}
        {range(Math.floor(decades) + 1).map((decade) => (
          <text key={decade} class="decade" x={percent(decade / decades)} y="100%" dy="14">
            {decade < 3 ? 10 ** decade : `${10 ** (decade - 3)}k`}
          </text>
        ))}
        {shown.map(({ key }) => (
          <g key={key} data-series={key}>
            <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
              <polyline points={curve.map((point) => `${x(point.step)},${y(point[key] ?? 0)}`).join(" ")} />
            </svg>
            <circle r="3" cx={percent(x(last?.step ?? 1))} cy={percent(y(last?.[key] ?? 0))} />
          </g>
        ))}
      </svg>
      <dl>
        {shown.map(({ key, label }) => (
          <div key={key} data-series={key}>
            <dt>{label}</dt>
            <dd>{last?.[key]?.toFixed(2)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
