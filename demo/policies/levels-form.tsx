import { Plus, X } from "lucide-preact";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, Segmented, Select } from "../ui/controls.tsx";
import { changeRecipe, type Level, MOST, recipe, scopeChoices, WARP_LEVEL, widths } from "./recipe.ts";

const widthName = (width: number): string => (width === 0 ? "Any width" : `${width} wide`);
const scopesName = (scopes: readonly string[]): string =>
  scopes.length === 0 ? "Any scope" : `Scope${scopes.length > 1 ? "s" : ""}: ${scopes.join(", ")}`;

export function LevelsForm(): VNode {
  const { levels } = recipe.value;
  const form = useRef<HTMLDivElement>(null);
  /** Adding or removing a level may disable or remove the button that did it, so this level takes the focus. */
  const levelToFocus = useRef(0);
  const shownCount = useRef(levels.length);
  useLayoutEffect(() => {
    if (shownCount.current === levels.length) return;
    shownCount.current = levels.length;
    const row = form.current?.children[Math.min(levelToFocus.current, levels.length - 1)];
    row?.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
  });
  const splice = (index: number, ...replacement: Level[]): void => {
    levelToFocus.current = index;
    changeRecipe({ levels: levels.toSpliced(index, 1, ...replacement) });
  };
  return (
    <div class="levels" ref={form}>
      {levels.map((level, index) => (
        <fieldset key={index} aria-label={`Level ${index}`}>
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
          <Button icon={X} label="Remove" iconOnly disabled={levels.length === 1} onClick={() => splice(index)} />
          <Select
            label="Scopes"
            options={scopeChoices.map(scopesName)}
            value={scopesName(level.scopes)}
            onChange={(_, chosen) => splice(index, { ...level, scopes: scopeChoices[chosen] })}
          />
        </fieldset>
      ))}
      <Button
        icon={Plus}
        label="Add a level"
        disabled={levels.length === MOST.levels}
        onClick={() => splice(levels.length, WARP_LEVEL)}
      />
    </div>
  );
}
