import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import type { ArgumentSpec } from "warploom/launch";
import { isCalled, titleOf } from "../../code/kernels.ts";
import { Button, Select } from "../../ui/controls.tsx";
import { NumberField, NumbersField } from "../../ui/fields.tsx";
import { displayName, inspection } from "../build/inspection.ts";
import type { FormProps } from "./buffers-form.tsx";
import { replaceLaunch } from "./fit.ts";
import { scalarTypes } from "./mismatches.ts";

interface ArgumentProps {
  readonly position: number;
  readonly name: string | undefined;
  readonly declared: string | undefined;
  readonly spec: ArgumentSpec;
  readonly buffers: readonly string[];
  readonly onChange: (spec: ArgumentSpec) => void;
}

function Argument({ position, name, declared, spec, buffers, onChange }: ArgumentProps): VNode {
  const label = `Argument ${position + 1}`;
  const scalar = scalarTypes.find((type) => type in spec);
  return (
    <div class="argument">
      <code title={declared}>{name ?? declared ?? label}</code>
      <Select
        label={`${label}: type`}
        options={["buffer", ...scalarTypes]}
        value={scalar ?? ("buffer" in spec ? "buffer" : Object.keys(spec)[0])}
        onChange={(kind) => onChange({ [kind]: kind === "buffer" ? (buffers[0] ?? "") : scalar ? spec[scalar] : 0 })}
      />
      {scalar ? (
        <NumberField label={label} value={spec[scalar]} onChange={(value) => onChange({ [scalar]: value ?? 0 })} />
      ) : spec.buffer === undefined ? (
        <small>Edit it as JSON</small>
      ) : (
        <Select
          label={label}
          options={buffers}
          value={spec.buffer}
          onChange={(buffer) => onChange({ ...spec, buffer })}
        />
      )}
    </div>
  );
}

function Launch({ file, index, onChange }: FormProps & { readonly index: number }): VNode {
  const kernels = inspection.value?.kernels ?? [];
  const launch = file.launches[index];
  const { args = [] } = launch;
  const kernel = kernels.find((each) => isCalled(each, launch.kernel));
  const change = (fields: object): void =>
    onChange({ ...file, launches: file.launches.with(index, { ...launch, ...fields }) });
  return (
    <fieldset class="launch" aria-label={`Launch ${index + 1}`}>
      <div class="shape">
        {["Kernel", "Grid", "Block", "Shared", "Repeat", ""].map((heading) => (
          <small key={heading}>{heading}</small>
        ))}
        <Select
          label="Kernel"
          options={kernels.map(titleOf)}
          value={displayName(launch.kernel)}
          onChange={(_, chosen) => onChange(replaceLaunch(file, index, kernels[chosen], kernels))}
        />
        <NumbersField label="Grid" value={launch.grid} onChange={(grid) => change({ grid })} />
        <NumbersField label="Block" value={launch.block} onChange={(block) => change({ block })} />
        <NumberField
          label="Dynamic shared bytes"
          value={launch.shared ?? 0}
          onChange={(shared) => change({ shared })}
        />
        <NumberField label="Repeat" value={launch.repeat ?? 1} onChange={(repeat) => change({ repeat })} />
        <Button
          icon={X}
          label="Remove the launch"
          iconOnly
          onClick={() => onChange(replaceLaunch(file, index, undefined, kernels))}
        />
      </div>
      <div class="arguments">
        {args.map((spec, position) => (
          <Argument
            key={position}
            {...{ position, spec }}
            name={kernel?.names[position]}
            declared={kernel?.parameters[position]?.cppType ?? kernel?.parameters[position]?.type}
            buffers={Object.keys(file.buffers ?? {})}
            onChange={(changed) => change({ args: args.with(position, changed) })}
          />
        ))}
      </div>
    </fieldset>
  );
}

export function LaunchesForm({ file, onChange }: FormProps): VNode {
  const kernels = inspection.value?.kernels ?? [];
  return (
    <>
      {file.launches.map((_, index) => (
        <Launch key={index} {...{ file, index, onChange }} />
      ))}
      <Button
        icon={Plus}
        label="Add a launch"
        disabled={kernels.length === 0}
        onClick={() => onChange(replaceLaunch(file, file.launches.length, kernels[0], kernels))}
      />
    </>
  );
}
