export interface CppName {
  /** With namespaces but no template arguments: `blas::gemm`. */
  readonly name: string;
  /** Such as `<float, 16>`; empty when there are none or they cannot be read. */
  readonly templateArguments: string;
  /** Such as `float const*`; undefined when they cannot be read. */
  readonly parameters: readonly string[] | undefined;
}

const builtinTypes = new Map(
  `v void,b bool,c char,a signed char,h unsigned char,s short,t unsigned short,i int,j unsigned int,l long,m unsigned long,x long long,y unsigned long long,n __int128,o unsigned __int128,f float,d double,e long double,w wchar_t,z ...,Dn std::nullptr_t,DF16_ _Float16,DF16b __bf16`
    .split(",")
    .map((entry) => [entry.split(" ")[0], entry.slice(entry.indexOf(" ") + 1)]),
);

const declarators = new Map(Object.entries({ P: "*", R: "&", O: "&&" }));
const qualifiers = new Map(Object.entries({ K: " const", V: " volatile", r: " restrict" }));

/** Back references can make a short name stand for a huge one, so work and length are bounded. */
const MAX_STEPS = 2000;
const MAX_LENGTH = 20_000;
const UNREADABLE = Symbol("unreadable name");

/** Reads the part of the Itanium C++ ABI's mangling that kernels' names use. */
class Demangler {
  readonly result: { -readonly [K in keyof CppName]: CppName[K] } = {
    name: "",
    templateArguments: "",
    parameters: undefined,
  };
  private readonly text: string;
  private position = 2;
  private steps = 0;
  private readonly substitutions: string[] = [];
  private templateParameters: string[] = [];

  constructor(text: string) {
    this.text = text;
  }

  encoding(isOutermost: boolean): string {
    const name = this.name(true, isOutermost);
    if (name.endsWith(">")) this.type();
    const types: string[] = [];
    while (this.position < this.text.length && !/[E.$]/.test(this.text[this.position])) types.push(this.type());
    const parameters = types.filter((type) => type !== "void" && type !== "");
    if (isOutermost) this.result.parameters = parameters;
    return `${name}(${parameters.join(", ")})`;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text)?.[0];
    this.position += match?.length ?? 0;
    return match;
  }

  private checked(text: string | undefined): string {
    if (text === undefined || text.length > MAX_LENGTH || ++this.steps > MAX_STEPS) throw UNREADABLE;
    return text;
  }

  private untilEnd(item: () => string): string[] {
    const items: string[] = [];
    while (!this.take(/E/y)) items.push(item());
    return items;
  }

  private remember(text: string): string {
    this.substitutions.push(this.checked(text));
    return text;
  }

  private identifier(): string {
    const length = Number(this.checked(this.take(/\d+/y)));
    if (this.position + length > this.text.length) throw UNREADABLE;
    this.position += length;
    return this.text.slice(this.position - length, this.position);
  }

  private unqualifiedName(): string {
    if (this.take(/Ul/y)) {
      const parameters = this.untilEnd(() => this.type()).filter((type) => type !== "void");
      return `{lambda(${parameters.join(", ")})#${Number(this.checked(this.take(/\d*_/y)).slice(0, -1) || -1) + 2}}`;
    }
    if (this.take(/cl/y)) return "operator()";
    this.take(/L/y);
    const name = this.identifier();
    while (this.take(/B/y)) this.identifier();
    return name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name;
  }

  /** A back reference or a template parameter, if one is next. */
  private reference(): string | undefined {
    const reference = this.take(/[ST][\dA-Z]*_/y);
    if (!reference) return undefined;
    const isSubstitution = reference[0] === "S";
    const index = reference.length === 2 ? 0 : Number.parseInt(reference.slice(1), isSubstitution ? 36 : 10) + 1;
    return isSubstitution ? this.checked(this.substitutions[index]) : this.remember(this.templateParameters[index]);
  }

  private name(isFunction: boolean, isOutermost = false): string {
    if (this.take(/Z/y)) {
      const outer = this.templateParameters;
      const enclosing = this.checked("") + this.encoding(false);
      this.checked(this.take(/E/y));
      const name = `${enclosing}::${this.name(true)}`;
      this.templateParameters = outer;
      this.take(/_\d/y);
      return isFunction ? name : this.remember(name);
    }
    const isNested = this.take(/N[rVK]*/y) !== undefined;
    let name = this.take(/St/y) ? "std" : (this.reference() ?? "");
    let needsName = name === "" || name === "std";
    for (;;) {
      if (!needsName && this.take(/I/y)) {
        const list = this.untilEnd(() => this.templateArgument());
        const text = `<${list.filter(Boolean).join(", ")}>`;
        if (isFunction) this.templateParameters = list;
        if (isOutermost) this.result.templateArguments = text;
        name += text;
      } else if (needsName || (isNested && !this.take(/E/y))) {
        name += (name && "::") + this.unqualifiedName();
        if (isOutermost) Object.assign(this.result, { name, templateArguments: "" });
      } else return name;
      needsName = false;
      const next = this.text[this.position];
      // A function's whole name cannot be referred back to, but each prefix of it can.
      if (!isFunction || next === "I" || (isNested && next !== "E")) this.remember(name);
    }
  }

  private templateArgument(): string {
    this.checked("");
    if (this.take(/J/y)) return this.checked(this.untilEnd(() => this.templateArgument()).join(", "));
    if (!this.take(/L/y)) return this.type();
    const type = this.type();
    const value = this.checked(this.take(/n?\d+E/y))
      .slice(0, -1)
      .replace("n", "-");
    if (type === "bool") return String(value !== "0");
    return [...builtinTypes.values()].includes(type) ? value : `(${type})${value}`;
  }

  private type(): string {
    this.checked("");
    const builtin = this.take(/[a-qs-z]|Dn|DF16[_b]/y);
    if (builtin) return this.checked(builtinTypes.get(builtin));
    const prefix = this.take(/[PRO]|[rVK]+|Dp|A\d*_|F/y);
    if (!prefix) return this.name(false);
    if (prefix === "F") {
      const [result, ...parameters] = this.untilEnd(() => this.type());
      return this.remember(`${result}(${parameters.filter((type) => type !== "void").join(", ")})`);
    }
    const qualified = [...prefix].reverse().map((letter) => qualifiers.get(letter) ?? "");
    const suffix = prefix[0] === "A" ? `[${prefix.slice(1, -1)}]` : (declarators.get(prefix) ?? qualified.join(""));
    return this.remember(this.type() + suffix);
  }
}

/** As much of a mangled C++ name as can be read; undefined for a name that is not mangled. */
export function demangle(mangled: string): CppName | undefined {
  if (!mangled.startsWith("_Z")) return undefined;
  const demangler = new Demangler(mangled);
  try {
    demangler.encoding(true);
  } catch (thrown) {
    if (thrown !== UNREADABLE) throw thrown;
  }
  return demangler.result.name ? demangler.result : undefined;
}

/** Such as `blas::gemm<float, 16>(float const*, int)`. A name that is not mangled comes back as it is. */
export function cppSignature(mangled: string): string {
  const cpp = demangle(mangled);
  return cpp ? cpp.name + cpp.templateArguments + (cpp.parameters ? `(${cpp.parameters.join(", ")})` : "") : mangled;
}
