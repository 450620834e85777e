/** Comments become as many spaces. */
export function withoutComments(wgsl: string): string {
  let depth = 0;
  let inLine = false;
  return wgsl.replace(/\/\*|\*\/|\/\/|\n|[^/*\n]+|[/*]/g, (token) => {
    if (token === "\n") inLine = false;
    else if (!inLine && token === "/*") depth++;
    else if (!inLine && token === "*/" && depth > 0) depth--;
    else if (token === "//" && depth === 0) inLine = true;
    else if (!inLine && depth === 0) return token;
    return " ".repeat(token.length);
  });
}
