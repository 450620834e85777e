import { signal } from "@preact/signals";
import { Download } from "lucide-preact";
import type { VNode } from "preact";
import type { LaunchFile } from "warploom/launch";
import { Button, Segmented, Select } from "../ui/controls.tsx";
import { download } from "../ui/files.ts";
import { formatCount } from "../ui/format.ts";
import { NumberField } from "./fields.tsx";
import type { ResultBuffer } from "./runner.ts";
import { ValueImage, ValuePlot, ValueTable } from "./values.tsx";

const forms = ["Table", "Plot", "Image", "RGBA"] as const;

/** The buffer that the file checks, or else the last that starts as zeros, or else the last. */
function likelyResult({ check = {}, buffers = {} }: LaunchFile): string | undefined {
  const specs = Object.entries(buffers);
  const blank = specs.findLast(([, spec]) => Object.keys(spec).length === 2 && "length" in spec);
  return Object.keys(check)[0] ?? (blank ?? specs.at(-1))?.[0];
}

interface ResultsProps {
  readonly file: LaunchFile;
  readonly buffers: readonly ResultBuffer[];
}

/** What was picked by hand. It lasts from run to run. */
export const chosen = signal<{ name?: string; form?: (typeof forms)[number]; width?: number }>({});

export function ResultsView({ file, buffers }: ResultsProps): VNode {
  const choose = (change: typeof chosen.value): void => {
    chosen.value = { ...chosen.value, ...change };
  };
  const named = (wanted?: string): ResultBuffer | undefined => buffers.find(({ name }) => name === wanted);
  const { name, type, bytes, values } = named(chosen.value.name) ?? named(likelyResult(file)) ?? buffers[0];
  const { grid = [1], block = [1] } = file.launches.at(-1) ?? {};
  const isPlanar = grid[1] > 1 || block[1] > 1;
  const rowOfThreads = grid[0] * block[0];
  const form = chosen.value.form ?? (values.length <= 64 ? "Table" : isPlanar ? "Image" : "Plot");
  const width =
    chosen.value.width ??
    (isPlanar && values.length % rowOfThreads === 0 ? rowOfThreads : Math.ceil(Math.sqrt(values.length)));
  return (
    <>
      <div class="row tools">
        <Select
          label="Buffer"
          options={buffers.map((buffer) => buffer.name)}
          value={name}
          onChange={(name) => choose({ name })}
        />
        <Segmented label="Show as" options={forms} value={form} onChange={(form) => choose({ form })} />
        {(form === "Image" || form === "RGBA") && (
          <NumberField
            label="Image width"
            value={width}
            onChange={(width) => choose({ width: Number(width) || undefined })}
          />
        )}
        <small>
          {type} × {formatCount(values.length)}
        </small>
        <Button
          icon={Download}
          label="Download the bytes"
          iconOnly
          onClick={() => download(`${name}.bin`, bytes.slice())}
        />
      </div>
      {form === "Table" || values.length === 0 ? (
        <ValueTable key={name} label={name} values={values} />
      ) : form === "Plot" ? (
        <ValuePlot values={values} />
      ) : (
        <ValueImage values={values} width={width} asRgba={form === "RGBA"} />
      )}
    </>
  );
}
