import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Mapping } from "warploom/stf";
import { Slider } from "../ui/controls.tsx";
import { clamp, formatCount, plural, range } from "../ui/format.ts";

const MOST_WORKGROUPS = 32;
const COLOURS = ["var(--indigo)", "var(--madder)", "var(--teal)", "var(--ochre)"];

const barriers = {
  workgroup: "a workgroup barrier",
  device: "a split of the dispatch",
  system: "a split of the dispatch on every device",
};

function Levels({ mapping: { levels } }: { readonly mapping: Mapping }): VNode {
  return (
    <table aria-label="Levels">
      <thead>
        <tr>
          <th>Level</th>
          <th>Members</th>
          <th>Spread over</th>
          <th>sync() is</th>
        </tr>
      </thead>
      <tbody>
        {levels.map(({ width, scopes, synchronizable, reach }, level) => (
          <tr key={level}>
            <td>
              <code>{synchronizable ? "con" : "par"}</code>
            </td>
            <td>{formatCount(width)}</td>
            <td>{scopes.map(({ scope, width }) => plural(width, scope)).join(" × ")}</td>
            <td>{synchronizable ? barriers[reach] : "not allowed"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Every thread as a thread, in its workgroup, on its device. Threads of one member of the outer level share a dye. */
export function MappingPicture({ mapping }: { readonly mapping: Mapping }): VNode {
  const { devices, workgroups, invocations, levels, size, cooperative } = mapping;
  const pointed = useSignal(0);
  const rank = Math.min(pointed.value, size - 1);
  const chosen = mapping.locate(rank);
  const shown = Math.min(workgroups, MOST_WORKGROUPS);
  const dyeOf = (thread: number): string =>
    COLOURS[levels.length > 1 ? mapping.locate(thread).members[0] % COLOURS.length : 0];
  return (
    <>
      <h2>
        {plural(devices, "device")} × {plural(workgroups, "workgroup")} × {plural(invocations, "invocation")}
        {cooperative && <em>, launched cooperatively</em>}
      </h2>
      <Levels mapping={mapping} />
      <Slider
        label="Thread"
        min={0}
        max={size - 1}
        step={1}
        value={rank}
        text={`rank ${rank}: member ${chosen.members.join(" › ")}, device ${chosen.device}, workgroup ${chosen.workgroup}, invocation ${chosen.invocation}`}
        onChange={(value) => {
          pointed.value = value;
        }}
      />
      <div class="devices">
        {range(devices).map((device) => (
          <figure key={device} aria-label={`Device ${device}`}>
            <figcaption>
              Device {device}
              {shown < workgroups && `: the first ${shown} workgroups`}
            </figcaption>
            {range(shown).map((workgroup) => {
              const first = (device * workgroups + workgroup) * invocations;
              return (
                <svg
                  key={workgroup}
                  role="img"
                  aria-label={`Workgroup ${workgroup}`}
                  viewBox={`0 0 ${invocations} 1`}
                  preserveAspectRatio="none"
                  style={{ flexBasis: `${Math.min(4 * invocations, 460)}px`, maxWidth: `${6 * invocations}px` }}
                  onPointerMove={({ clientX, currentTarget }) => {
                    const { left, width } = currentTarget.getBoundingClientRect();
                    pointed.value =
                      first + clamp(Math.floor(((clientX - left) / width) * invocations), 0, invocations - 1);
                  }}
                >
                  {range(invocations).map((x) => (
                    <rect
                      key={x}
                      x={x + 0.2}
                      width={0.6}
                      height={1}
                      fill={first + x === rank ? "var(--ink)" : dyeOf(first + x)}
                    />
                  ))}
                </svg>
              );
            })}
          </figure>
        ))}
      </div>
      <small>Each stripe is a thread. Those of one member of the outer level share a colour.</small>
    </>
  );
}
