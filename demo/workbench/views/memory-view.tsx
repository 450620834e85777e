import { computed, signal } from "@preact/signals";
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { decodeElements, type ElementType } from "warploom/launch";
import { Button, Segmented, Select } from "../../ui/controls.tsx";
import { NumberField } from "../../ui/fields.tsx";
import { download } from "../../ui/files.ts";
import { formatCount } from "../../ui/format.ts";
import { inspection } from "../build/inspection.ts";
import { scalarTypes } from "../launch/mismatches.ts";
import { generation } from "../project/state.ts";
import { describeAllocations } from "../run/allocations.ts";
import type { ResultBuffer } from "../run/outcome.ts";
import { freshOutcome } from "../run/runner.ts";
import { ValueImage, ValuePlot, ValueTable } from "./values.tsx";

const forms = ["Table", "Plot", "Image", "RGBA"] as const;

/** The device's memory after the last run, for as long as the project is unchanged. */
export const resultBuffers = computed((): readonly ResultBuffer[] => {
  const { buffers, allocations = [], launches = [] } = freshOutcome.value ?? {};
  return buffers ?? describeAllocations(allocations, launches, inspection.value?.kernels ?? []);
});

interface Choice {
  readonly generation?: number;
  readonly name?: string;
  readonly form?: (typeof forms)[number];
  readonly type?: ElementType;
  readonly width?: number;
}

/** What was picked by hand. It lasts from run to run, while its project is open and has that buffer. */
const picked = signal<Choice>({});

export function MemoryView(): VNode {
  const buffers = resultBuffers.value;
  const named = picked.value.generation === generation.value && buffers.find(({ name }) => name === picked.value.name);
  const chosen = named ? picked.value : {};
  const buffer = named || buffers.reduce((best, each) => (each.interest > best.interest ? each : best));
  const { name, bytes } = buffer;
  const choose = (change: Choice): void => {
    picked.value = { ...chosen, name, generation: generation.value, ...change };
  };
  const type = chosen.type ?? buffer.type;
  const values = useMemo(() => decodeElements(type, bytes), [type, bytes]);
  const form = chosen.form ?? (values.length <= 64 ? "Table" : buffer.width ? "Image" : "Plot");
  const pixels = form === "RGBA" ? bytes.length / 4 : values.length;
  const width = chosen.width ?? buffer.width ?? Math.ceil(Math.sqrt(pixels));
  return (
    <>
      <div class="row tools">
        <Select
          label="Buffer"
          options={buffers.map((each) => each.name)}
          value={name}
          onChange={(name) => choose({ name, type: undefined, width: undefined })}
        />
        <Select label="Read as" options={scalarTypes} value={type} onChange={(type) => choose({ type })} />
        <Segmented label="Show as" options={forms} value={form} onChange={(form) => choose({ form })} />
        {(form === "Image" || form === "RGBA") && (
          <NumberField
            label="Image width"
            value={width}
            onChange={(width) => choose({ width: Number(width) || undefined })}
          />
        )}
        <small>× {formatCount(values.length)}</small>
        <Button
          icon={Download}
          label="Download the bytes"
          iconOnly
          onClick={() => download(`${name}.bin`, bytes.slice())}
        />
      </div>
      {form === "Table" || values.length === 0 ? (
        <ValueTable key={name} label="Values" values={values} />
      ) : form === "Plot" ? (
        <ValuePlot values={values} />
      ) : (
        <ValueImage values={values} width={width} asRgba={form === "RGBA"} />
      )}
    </>
  );
}
