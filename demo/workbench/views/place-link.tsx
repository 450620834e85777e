import type { VNode } from "preact";
import type { Place } from "../project/state.ts";
import { reveal } from "./view.ts";

export function PlaceLink({ place: { file, line } }: { readonly place: Place }): VNode {
  return (
    <button type="button" class="place" onClick={() => reveal({ file, line })}>
      {file}:{line}
    </button>
  );
}
