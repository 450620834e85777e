/** Surrounds a body with its arguments. The body comes first, so that the lines of errors are its own. */
import library from "../../../shaders/stf.wgsl?raw";
import { type DeviceArray, type KernelArgument, UsageError } from "../../index.ts";
import { type DataParameter, isData, isPartitioned, type ScalarParameter, type Signature } from "../arguments.ts";
import { reduces, writes } from "../data.ts";
import { getOrAdd } from "../get-or-add.ts";
import { union } from "../intervals.ts";
import { boundsOf, Fault, type Pass } from "../work.ts";
import { BodyError, isMention, print, type Token } from "./syntax.ts";
import { elementTypeOf } from "./types.ts";

/** What a shader is given that may change from one task to the next without changing the shader. */
export interface Inputs<Extra> {
  readonly signature: Signature;
  readonly pass: Pass;
  readonly extra: Extra;
}

type Getter<Extra, Value> = (inputs: Inputs<Extra>) => Value;

export interface Shader<Extra> {
  /** Its entry point is `stf_main`. */
  readonly text: string;
  values(inputs: Inputs<Extra>): KernelArgument[];
}

/** Our own names, and the built-ins of ours that an argument would hide. */
const TAKEN = /^(stf_.*|min|max|select|array|atomic|[fiu]32)$/;

type WordType = "f32" | "i32" | "u32";

function wordOf({ name, value }: ScalarParameter): [type: WordType, word: number] {
  if (typeof value === "number") return ["f32", value];
  if (typeof value === "boolean") return ["u32", Number(value)];
  const [[type, word] = []] = Object.entries(value);
  const fits =
    type === "f32" ||
    (type === "i32" && word === (Number(word) | 0)) ||
    (type === "u32" && word === Number(word) >>> 0);
  if (fits) return [type, Number(word)];
  throw new UsageError(`a WGSL body takes ${name} as a number (an f32), a boolean, or an { i32 } or { u32 } in range`);
}

/** Whether an assignment follows an indexed element. */
const isAssigned = (rest: readonly Token[]): boolean =>
  /^\s*(([-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)/.test(print(rest.slice(0, 3)));

export class ShaderBuilder<Extra> {
  readonly #signature: Signature;
  readonly #onGrid: boolean;
  readonly #declarations: string[] = [];
  readonly #bindings: Getter<Extra, DeviceArray | undefined>[] = [];
  readonly #words: { readonly type: WordType; readonly get: Getter<Extra, number> }[] = [];
  readonly #lets: string[] = [];
  /** For each name of an array: the binding that it means, and on a grid the function that finds an element there. */
  readonly #arrays = new Map<string, { readonly binding: string; readonly locator?: string }>();

  constructor(signature: Signature, reserved: readonly string[], onGrid: boolean) {
    this.#signature = signature;
    this.#onGrid = onGrid;
    signature.parameters.forEach((parameter, index) => {
      const { name } = parameter;
      if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) || TAKEN.test(name) || reserved.includes(name)) {
        throw new UsageError(`an argument of a WGSL body cannot be called "${name}"; choose another name`);
      }
      if (isData(parameter)) this.#addData(parameter);
      else this.#addScalar(parameter, index);
    });
  }

  /** An `i32` that is given anew with each dispatch. Returns its expression. */
  word(get: Getter<Extra, number>, type: WordType = "i32"): string {
    return `stf_words.w${this.#words.push({ type, get }) - 1}`;
  }

  bind(name: string, type: string, writable: boolean, get: Getter<Extra, DeviceArray | undefined>): void {
    const space = `storage, ${writable ? "read_write" : "read"}`;
    this.declare(`@group(0) @binding(${this.#bindings.push(get)}) var<${space}> ${name}: ${type};`);
  }

  bindScratch(name: string, type: string): void {
    this.bind(`stf_${name}`, type, true, ({ pass }) => pass.scratch[name]);
  }

  declare(declaration: string): void {
    this.#declarations.push(declaration);
  }

  /** Leads each use of an array to its binding, and on a grid to its place in the device's window. */
  redirectArrays(tokens: readonly Token[], callee = ""): Token[] {
    return tokens.map((token, index) => {
      const array = isMention(tokens, index, token.text) ? this.#arrays.get(token.text) : undefined;
      const isIndexed = tokens[index + 1]?.text === "[";
      if (array?.locator && !isIndexed) {
        throw new BodyError(token, `each device has only some rows of ${token.text}, so write ${token.text}[index]`);
      }
      if (array && (isIndexed || tokens[index - 1]?.text === "&")) return { ...token, text: array.binding };
      if (!token.inside) return token;
      const inside = this.redirectArrays(token.inside, tokens[index - 1]?.text);
      const owner = token.text === "[" && index > 0 && isMention(tokens, index - 1, tokens[index - 1].text);
      const locator = owner ? this.#arrays.get(tokens[index - 1].text)?.locator : undefined;
      if (!locator) return { ...token, inside };
      const isWrite = isAssigned(tokens.slice(index + 1)) || (/^atomic(?!Load)/.test(callee) && index === 2);
      const located = `${locator}(i32(${print(inside)}), ${isWrite})`;
      return { ...token, inside: [{ text: located, space: "", line: token.line }] };
    });
  }

  /** `body` is the function `stf_body(parameters)`, which `main` calls. */
  build(declarations: readonly Token[], parameters: string, body: string): Shader<Extra> {
    // The library mentions the status even where nothing calls it, and a binding is too scarce to spend on that.
    if (this.#onGrid || body.includes("stf_status")) this.bindScratch("status", "array<atomic<u32>, 4>");
    else this.declare("var<workgroup> stf_status: array<atomic<u32>, 4>;");
    const members = this.#words.map(({ type }, index) => `w${index}: ${type}`);
    const text = [
      `${print(this.redirectArrays(declarations))} fn stf_body(${parameters}) { ${this.#lets.join(" ")} {${body}`,
      "}}",
      `struct stf_Words { ${members.join(", ")} }`,
      "@group(0) @binding(0) var<uniform> stf_words: stf_Words;",
      ...this.#declarations,
      library,
    ].join("\n");
    const words = this.#words;
    const bindings = this.#bindings;
    return {
      text,
      values(inputs) {
        const bytes = new DataView(new ArrayBuffer(4 * words.length));
        words.forEach(({ type, get }, index) => {
          // An i32 and a u32 are stored alike.
          if (type === "f32") bytes.setFloat32(4 * index, get(inputs), true);
          else bytes.setInt32(4 * index, get(inputs), true);
        });
        return [bytes, ...bindings.map((get) => get(inputs) ?? null)];
      },
    };
  }

  #addScalar(parameter: ScalarParameter, index: number): void {
    const get: Getter<Extra, number> = ({ signature }) => wordOf(signature.parameters[index] as ScalarParameter)[1];
    const word = this.word(get, wordOf(parameter)[0]);
    this.#lets.push(`let ${parameter.name} = ${word}${typeof parameter.value === "boolean" ? " != 0u" : ""};`);
  }

  #addData(parameter: DataParameter): void {
    const { name, data, access } = parameter;
    const element = elementTypeOf(data.type);
    if (!element) {
      throw new UsageError(`${name} is a ${data.type.name}; a WGSL body takes Float32Array, Int32Array or Uint32Array`);
    }
    if (reduces(access)) return;
    const index = this.#signature.data.indexOf(parameter);
    const dataOf = ({ signature }: Inputs<Extra>): DataParameter["data"] => signature.data[index].data;
    const viewOf = (inputs: Inputs<Extra>): ReturnType<Pass["view"]> => inputs.pass.view(dataOf(inputs));
    const extents = [0, 1, 2].map((axis) => this.word((inputs) => dataOf(inputs).shape[axis] ?? 1));
    this.#lets.push(`let ${name}_shape = vec3i(${extents.join(", ")});`);

    // WebGPU cannot bind the same memory twice if it is written, so a datum's other names mean its first.
    const mentions = this.#signature.data.filter((other) => other.data === data);
    if (mentions[0] !== parameter) {
      this.#arrays.set(name, { binding: name, ...this.#arrays.get(mentions[0].name) });
      return;
    }
    const isAtomic = mentions.some((other) => other.access.atomic);
    if (isAtomic && element === "f32") throw new UsageError(`${name} cannot be atomic: WGSL has no atomic<f32>`);
    const isWritten = mentions.some((other) => writes(other.access));
    this.bind(name, `array<${isAtomic ? `atomic<${element}>` : element}>`, isWritten, (inputs) => viewOf(inputs).array);
    const locator =
      this.#onGrid && mentions.some((other) => isPartitioned(other.access)) ? `stf_in_${name}` : undefined;
    this.#arrays.set(name, { binding: name, locator });
    if (!locator) return;
    const bounds = (isWrite: boolean): string => {
      const fields = [0, 1, 2, 3, 4].map((field) =>
        this.word((inputs) => {
          const view = viewOf(inputs);
          return boundsOf(isWrite ? view.writes : union(view.reads, view.writes))[field];
        }),
      );
      return `stf_within(index, stf_Bounds(${fields.join(", ")}))`;
    };
    this.declare(`fn ${locator}(index: i32, is_write: bool) -> i32 {
  if (select(${bounds(false)}, ${bounds(true)}, is_write)) { return index - ${this.word((inputs) => viewOf(inputs).first)}; }
  atomicStore(&stf_status[1], ${Fault.strayIndex + index}u);
  return 0;
}`);
  }
}

/** All of a signature that shapes a shader. */
function keyOf({ parameters, data }: Signature): string {
  let key = "";
  for (const parameter of parameters) {
    key += `\0${parameter.name} `;
    if (!isData(parameter)) {
      key += `${typeof parameter.value} ${wordOf(parameter)[0]}`;
      continue;
    }
    const { access, data: own } = parameter;
    const first = data.findIndex((other) => other.data === own);
    key += `${own.type.name} ${first} ${access.mode} ${isPartitioned(access)} ${access.atomic}`;
    if (access.reduction) key += ` ${access.reduction.identity} ${access.reduction.combine}`;
  }
  return key;
}

const KEPT_BODIES = 256;

/** Remembers what `generate` made of a body, so that a task in a loop is rewritten once. */
export class ShaderCache<Generated> {
  readonly #bodies = new Map<string, Map<string, Generated>>();

  get(label: string, body: string, signature: Signature, settings: string, generate: () => Generated): Generated {
    if (this.#bodies.size > KEPT_BODIES) this.#bodies.clear();
    const variants = getOrAdd(this.#bodies, body, () => new Map<string, Generated>());
    try {
      return getOrAdd(variants, settings + keyOf(signature), generate);
    } catch (error) {
      throw error instanceof BodyError ? new UsageError(`${label}, line ${error.line}: ${error.message}`) : error;
    }
  }
}

/** The most workgroups that WebGPU dispatches along one axis. */
const AXIS_WORKGROUPS = 65535;

/** Folds a count into two axes. The shader ignores the few extra workgroups. */
export function foldedGrid(workgroups: number): number[] {
  const rows = Math.max(1, Math.ceil(workgroups / AXIS_WORKGROUPS));
  return [Math.max(1, Math.ceil(workgroups / rows)), rows];
}

export const MAIN_PARAMETERS = `@builtin(workgroup_id) stf_id: vec3u, @builtin(num_workgroups) stf_grid: vec3u, @builtin(local_invocation_index) stf_invocation: u32`;
