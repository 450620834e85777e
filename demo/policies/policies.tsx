import "../styles/policies.css";
import { useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import { con, interpret, type Mapping, type PlaceLimits, type Policy, par } from "warploom/stf";
import { Button, Segmented, Select, Slider } from "../ui/controls.tsx";
import { messageOf } from "../ui/format.ts";
import { MappingPicture } from "./mapping-picture.tsx";

interface Level {
  readonly kind: "par" | "con";
  /** 0 lets the place choose. */
  readonly width: number;
}

const widths = [0, 2, 4, 8, 16, 32, 64, 128, 256, 1000];
const widthName = (width: number): string => (width === 0 ? "Any width" : `${width} wide`);

/** Small enough that every thread can be drawn. */
const SMALL_PLACE = { invocations: 64, maxInvocations: 256, workgroupBytes: 16_384 };

function policyOf([{ kind, width }, ...inner]: readonly Level[]): Policy {
  return (kind === "par" ? par : con)(width, ...(inner.length > 0 ? [policyOf(inner)] : []));
}

function attempt(policy: Policy, limits: PlaceLimits): Mapping | string {
  try {
    return interpret(policy, limits);
  } catch (error) {
    return messageOf(error);
  }
}

export function Policies(): VNode {
  const levels = useSignal<readonly Level[]>([
    { kind: "par", width: 0 },
    { kind: "con", width: 32 },
  ]);
  const place = useSignal({ devices: 2, computeUnits: 6 });
  const policy = policyOf(levels.value);
  const mapping = attempt(policy, { ...SMALL_PLACE, ...place.value, workgroups: 2 * place.value.computeUnits });
  const splice = (index: number, ...replacement: Level[]): void => {
    levels.value = levels.value.toSpliced(index, 1, ...replacement);
  };
  const resize = (change: Partial<typeof place.value>): void => {
    place.value = { ...place.value, ...change };
  };
  const { devices, computeUnits } = place.value;
  return (
    <main class="policies">
      <div class="intro">
        <h1>
          Say how work nests, <em>not how to launch it.</em>
        </h1>
        <p>
          In warploom/stf a <code>par</code> level has independent members, and a <code>con</code> level has members
          that may wait for each other. The runtime fits them to devices and workgroups.
        </p>
      </div>
      <section class="panel recipe" aria-label="Policy">
        <output aria-label="Policy">{String(policy)}</output>
        {levels.value.map((level, index) => (
          <fieldset class="row" key={index} aria-label={`Level ${index}`}>
            <Segmented
              label="Kind"
              options={["par", "con"]}
              value={level.kind}
              onChange={(kind) => splice(index, { ...level, kind })}
            />
            <Select
              label="Width"
              options={widths.map(widthName)}
              value={widthName(level.width)}
              onChange={(_, chosen) => splice(index, { ...level, width: widths[chosen] })}
            />
            <Button
              icon={X}
              label="Remove"
              iconOnly
              disabled={levels.value.length === 1}
              onClick={() => splice(index)}
            />
          </fieldset>
        ))}
        <Button
          icon={Plus}
          label="Add a level"
          disabled={levels.value.length === 3}
          onClick={() => splice(levels.value.length, { kind: "con", width: 32 })}
        />
        <h3>A model of a place</h3>
        <Slider
          label="Devices"
          min={1}
          max={4}
          step={1}
          value={devices}
          text={`${devices}`}
          onChange={(devices) => resize({ devices })}
        />
        <Slider
          label="Compute units"
          min={1}
          max={16}
          step={1}
          value={computeUnits}
          text={`${computeUnits}`}
          onChange={(computeUnits) => resize({ computeUnits })}
        />
        <small>Its workgroups have 64 invocations unless more are asked for, and 256 at most.</small>
      </section>
      <section class="panel mapping" aria-label="Mapping">
        {typeof mapping === "string" ? (
          <p class="empty" role="alert">
            {mapping}
          </p>
        ) : (
          <MappingPicture mapping={mapping} />
        )}
      </section>
    </main>
  );
}
