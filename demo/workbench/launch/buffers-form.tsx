import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import type { ArgumentSpec, ArraySpec, LaunchFile } from "warploom/launch";
import { Button, Select } from "../../ui/controls.tsx";
import { NumberField, NumbersField, TextField } from "../../ui/fields.tsx";
import { unusedName } from "../project/project.ts";
import { scalarTypes } from "./mismatches.ts";

/** A form may write what is no launch file; the reader then says what is wrong with it. */
export interface FormProps {
  readonly file: LaunchFile;
  readonly onChange: (file: object) => void;
}

const contents = {
  zeros: {},
  fill: { fill: 1 },
  iota: { iota: [0, 1] },
  random: { random: { seed: 1, min: 0, max: 100 } },
  values: { length: undefined, values: [1, 2, 3] },
};

/** Renames a buffer wherever the file names it. */
function rename(file: LaunchFile, from: string, to: string): LaunchFile {
  const renamed = (name: string): string => (name === from ? to : name);
  const renameKeys = <T,>(record?: Readonly<Record<string, T>>): Record<string, T> | undefined =>
    record && Object.fromEntries(Object.entries(record).map(([name, value]) => [renamed(name), value]));
  const renameIn = (args?: readonly ArgumentSpec[]): ArgumentSpec[] | undefined =>
    args && JSON.parse(JSON.stringify(args), (key, value) => (key === "buffer" ? renamed(value) : value));
  const launches = file.launches.map((launch) => ({ ...launch, args: renameIn(launch.args) }));
  return { ...file, buffers: renameKeys(file.buffers), launches, check: renameKeys(file.check) };
}

interface ContentProps {
  readonly name: string;
  readonly spec: ArraySpec;
  readonly onChange: (change: object) => void;
}

function Content({ name, spec: { fill, iota, random, values }, onChange }: ContentProps): VNode | null {
  if (iota)
    return <NumbersField label={`Start and step of ${name}`} value={iota} onChange={(iota) => onChange({ iota })} />;
  if (values)
    return <NumbersField label={`Values of ${name}`} value={values} onChange={(values) => onChange({ values })} />;
  if (random) {
    return (
      <NumbersField
        label={`Least and greatest of ${name}`}
        value={[random.min, random.max]}
        onChange={([min, max]) => onChange({ random: { ...random, min, max } })}
      />
    );
  }
  if (fill === undefined) return null;
  return <NumberField label={`Value of ${name}`} value={fill} onChange={(fill) => onChange({ fill })} />;
}

export function BuffersForm({ file, onChange }: FormProps): VNode {
  const buffers = Object.entries(file.buffers ?? {});
  const names = buffers.map(([name]) => name);
  const put = (name: string, spec?: object): void => onChange({ ...file, buffers: { ...file.buffers, [name]: spec } });
  const remove = (gone: string): void =>
    onChange({ ...file, buffers: Object.fromEntries(buffers.filter(([name]) => name !== gone)) });
  return (
    <fieldset class="buffers" aria-label="Buffers">
      {["Buffer", "Type", "Length", "Starts as", "", " "].map((heading) => (
        <small key={heading}>{heading}</small>
      ))}
      {buffers.map(([name, spec], index) => {
        const { type, length = spec.values?.length } = spec;
        const change = (fields: object): void => put(name, { ...spec, ...fields });
        const content = Object.keys(spec).find((key) => key !== "type" && key !== "length") ?? "zeros";
        return (
          <div key={index}>
            <TextField
              label={`Name of ${name}`}
              value={name}
              onChange={(to) => onChange(rename(file, name, unusedName(to || name, names.toSpliced(index, 1))))}
            />
            <Select
              label={`Type of ${name}`}
              options={scalarTypes}
              value={type}
              onChange={(type) => change({ type })}
            />
            <NumberField label={`Length of ${name}`} value={length} onChange={(length) => change({ length })} />
            <Select
              label={`Content of ${name}`}
              options={Object.keys(contents)}
              value={content}
              onChange={(_, chosen) => put(name, { type, length, ...Object.values(contents)[chosen] })}
            />
            <Content name={name} spec={spec} onChange={change} />
            <Button icon={X} label={`Remove ${name}`} iconOnly onClick={() => remove(name)} />
          </div>
        );
      })}
      <Button
        icon={Plus}
        label="Add a buffer"
        onClick={() => put(unusedName("data", names), { type: "f32", length: 1024 })}
      />
    </fieldset>
  );
}
