import { signal } from "@preact/signals";
import { ChevronRight, X } from "lucide-preact";
import type { VNode } from "preact";
import type { SourceValue } from "warploom/emulator";
import { Button } from "../../ui/controls.tsx";
import { Empty } from "../../ui/feedback.tsx";
import { range } from "../../ui/format.ts";
import { evaluate, frame, watches } from "./session.ts";
import { WatchField } from "./watch-field.tsx";

const PAGE = 32;

/** How many children are on show, by their parent's expression. It lasts from stop to stop. */
const unfolded = signal<ReadonlyMap<string, number>>(new Map());

function unfold(expression: string, count: number): void {
  unfolded.value = new Map(unfolded.value).set(expression, count);
}

interface Entry {
  readonly name: string;
  readonly expression: string;
  /** Or why there is none. */
  readonly value: SourceValue | string;
}

/** A pointer into global or shared memory most often points to an array, so it unfolds as one. */
function childrenOf(expression: string, value: SourceValue, count: number): Entry[] {
  const children = value.children(0, count);
  const [{ name: first, memory }] = children;
  if (first === "*" && memory && memory.space !== "local") {
    const elements = range(count).map((index) => {
      const element = `(${expression})[${index}]`;
      return { name: `[${index}]`, expression: element, value: evaluate(element) };
    });
    const readable = elements.filter(({ value }) => typeof value !== "string" && !value.unavailable);
    if (readable.length > 0) return readable;
  }
  return children.map((child) => {
    const { name } = child;
    const suffix = name === "*" ? "[0]" : name.startsWith("[") ? name : `.${name}`;
    return { name, expression: `(${expression})${suffix}`, value: child };
  });
}

function Rows({ name, expression, value, depth = 0 }: Entry & { readonly depth?: number }): VNode {
  const {
    text,
    type,
    childCount = 0,
    unavailable,
    isLastKnown,
  }: Partial<SourceValue> = typeof value === "string" ? { text: value } : value;
  const count = childCount > 0 ? (unfolded.value.get(expression) ?? 0) : 0;
  const children = count > 0 ? childrenOf(expression, value as SourceValue, count + 1) : [];
  const unwatch = (): void => {
    watches.value = watches.value.filter((each) => each !== name);
  };
  return (
    <>
      <tr style={{ "--depth": depth }}>
        <th scope="row">
          {childCount > 0 ? (
            <button type="button" aria-expanded={count > 0} onClick={() => unfold(expression, count > 0 ? 0 : PAGE)}>
              <ChevronRight size={12} aria-hidden />
              {name}
            </button>
          ) : (
            name
          )}
        </th>
        <td class={unavailable || isLastKnown || !type ? "faded" : undefined} title={text}>
          {text}
          {isLastKnown && " (last known)"}
        </td>
        <td title={type}>
          {type}
          {depth === 0 && watches.value.includes(name) && (
            <Button icon={X} label={`Stop watching ${name}`} iconOnly onClick={unwatch} />
          )}
        </td>
      </tr>
      {children.slice(0, count).map((child, index) => (
        <Rows key={index} {...child} depth={depth + 1} />
      ))}
      {children.length > count && (
        <tr style={{ "--depth": depth + 1 }}>
          <th colSpan={3}>
            <button type="button" class="more" onClick={() => unfold(expression, 4 * count)}>
              More of {name}
            </button>
          </th>
        </tr>
      )}
    </>
  );
}

/** What the call in focus can see, by name and type. */
export function Variables(): VNode {
  const call = frame.value;
  if (!call) return <Empty>This thread has exited.</Empty>;
  const entries = (values: readonly SourceValue[]): Entry[] =>
    values.map((value) => ({ name: value.name, expression: value.name, value }));
  const isShared = ({ memory }: SourceValue): boolean => memory?.space === "shared";
  const [locals, globals] = [call.locals(), call.globals()];
  const groups = {
    Watched: watches.value.map((name) => ({ name, expression: name, value: evaluate(name) })),
    Locals: entries(locals.filter((value) => !isShared(value))),
    Parameters: entries(call.parameters()),
    "Shared by the block": entries([...locals, ...globals].filter(isShared)),
    "Built in": entries(call.builtIns().filter(({ name }) => name !== "warpSize")),
    Global: entries(globals.filter((value) => !isShared(value))),
  };
  return (
    <>
      <div class="scroller">
        {!call.hasDebugInfo && (
          <p class="remark">This code names no variables. PTX does when it is made with nvcc -G.</p>
        )}
        <table class="variables" aria-label="Variables">
          {Object.entries(groups)
            .filter(([, group]) => group.length > 0)
            .map(([title, group]) => (
              <tbody key={title}>
                <tr>
                  <th scope="rowgroup" colSpan={3}>
                    {title}
                  </th>
                </tr>
                {group.map((entry, index) => (
                  <Rows key={index} {...entry} />
                ))}
              </tbody>
            ))}
        </table>
      </div>
      <WatchField />
    </>
  );
}
