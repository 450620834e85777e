import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import type { ArgumentSpec } from "warploom/launch";
import { isCalled, parameterNames, titleOf } from "../code/kernels.ts";
import { Button, Select } from "../ui/controls.tsx";
import { type FormProps, scalarTypes } from "./buffers-form.tsx";
import { NumberField, NumbersField } from "./fields.tsx";
import { prefillLaunch } from "./prefill.ts";
import { displayName, project, translated } from "./session.ts";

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
  const { kernels } = translated.value;
  const launch = file.launches[index];
  const { args = [] } = launch;
  const kernel = kernels.find((each) => isCalled(each, launch.kernel));
  const names = kernel ? parameterNames(kernel, project.value.cuda) : [];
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
          onChange={(_, chosen) => onChange(prefillLaunch(file, index, kernels[chosen], kernels, project.value.cuda))}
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
          onClick={() => onChange({ ...file, launches: file.launches.toSpliced(index, 1) })}
        />
      </div>
      <div class="arguments">
        {args.map((spec, position) => (
          <Argument
            key={position}
            {...{ position, spec }}
            name={names[position]}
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
  const { kernels } = translated.value;
  return (
    <>
      {file.launches.map((_, index) => (
        <Launch key={index} {...{ file, index, onChange }} />
      ))}
      <Button
        icon={Plus}
        label="Add a launch"
        disabled={kernels.length === 0}
        onClick={() => onChange(prefillLaunch(file, file.launches.length, kernels[0], kernels, project.value.cuda))}
      />
    </>
  );
}
