import "../styles/policies.css";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { interpret, type Mapping, type PlaceLimits, type Policy } from "warploom/stf";
import { Slider } from "../ui/controls.tsx";
import { Empty } from "../ui/feedback.tsx";
import { messageOf } from "../ui/format.ts";
import { LevelsForm } from "./levels-form.tsx";
import { MappingPicture } from "./mapping-picture.tsx";
import { changeRecipe, MOST, policyOf, recipe } from "./recipe.ts";

/** Small enough that every thread can be drawn. */
const SMALL_PLACE = { invocations: 64, maxInvocations: 256, workgroupBytes: 16_384 };

function attempt(policy: Policy, limits: PlaceLimits): Mapping | string {
  try {
    return interpret(policy, limits);
  } catch (error) {
    return messageOf(error);
  }
}

function Refusal({ text }: { readonly text: string }): VNode {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    element.current?.scrollIntoView({ block: "nearest" });
  }, [text]);
  return (
    <p class="refusal" role="alert" ref={element}>
      {text}
    </p>
  );
}

export function Policies(): VNode {
  const { levels, devices, computeUnits } = recipe.value;
  const policy = policyOf(levels);
  const mapping = attempt(policy, { ...SMALL_PLACE, devices, computeUnits, workgroups: 2 * computeUnits });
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
        <LevelsForm />
        <h3>A model of a place</h3>
        <Slider
          label="Devices"
          min={1}
          max={MOST.devices}
          step={1}
          value={devices}
          text={`${devices}`}
          onChange={(devices) => changeRecipe({ devices })}
        />
        <Slider
          label="Compute units"
          min={1}
          max={MOST.computeUnits}
          step={1}
          value={computeUnits}
          text={`${computeUnits}`}
          onChange={(computeUnits) => changeRecipe({ computeUnits })}
        />
        <small>Its workgroups have 64 invocations unless more are asked for, and 256 at most.</small>
        {typeof mapping === "string" && <Refusal text={mapping} />}
      </section>
      <section class="panel mapping" aria-label="Mapping">
        {typeof mapping === "string" ? (
          <Empty>This policy does not fit the place, so there are no threads to draw.</Empty>
        ) : (
          <MappingPicture mapping={mapping} />
        )}
      </section>
    </main>
  );
}
