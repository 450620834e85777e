import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Thread } from "warploom/emulator";
import { decodeElements, type ElementType } from "warploom/launch";
import { Select } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { scalarTypes } from "../launch/mismatches.ts";
import { elementOf } from "../launch/outline.ts";
import { ValueTable } from "../views/values.tsx";
import { frames } from "./session.ts";

/** The block's shared arrays as tables: under their names and types in the source, where the code has those. */
export function SharedMemory({ thread }: { readonly thread: Thread }): VNode {
  const chosen = useSignal<{ index: number; type?: ElementType }>({ index: 0 });
  const declared = frames.value.flatMap((frame) => [...frame.locals(), ...frame.globals()]);
  const arrays = thread
    .variables()
    .filter(({ space }) => space === "shared")
    .map((array) => {
      const source = declared.find(({ memory }) => memory?.space === "shared" && memory.address === array.address);
      return { ...array, name: source?.name ?? array.name, type: elementOf(source?.type.replace("volatile ", "")) };
    });
  if (arrays.length === 0) return <Empty>This kernel has no shared memory.</Empty>;
  const { name, address, size, type: declaredType = "i32" } = arrays[chosen.value.index] ?? arrays[0];
  const type = chosen.value.type ?? declaredType;
  return (
    <>
      <ValueTable label="Shared memory" values={decodeElements(type, thread.read("shared", address, size))} />
      <div class="row pager">
        <Select
          label="Shared array"
          options={arrays.map((each) => each.name)}
          value={name}
          onChange={(_, index) => {
            chosen.value = { index };
          }}
        />
        <Select
          label="Element type"
          options={scalarTypes}
          value={type}
          onChange={(type) => {
            chosen.value = { ...chosen.value, type };
          }}
        />
      </div>
    </>
  );
}
