import { request } from "node:http";
import { json } from "node:stream/consumers";
import { createServer } from "vite";
import { afterAll, expect, test } from "vitest";
import { canCompile } from "../../e2e/support/cuda.ts";
import { compileRoute } from "./compile-route.ts";

const server = await createServer({
  configFile: false,
  logLevel: "silent",
  plugins: [compileRoute()],
  optimizeDeps: { noDiscovery: true },
  // The route must hold even where Vite's own check of the host is off.
  server: { host: "127.0.0.1", port: 0, watch: null, allowedHosts: true },
});
await server.listen();
afterAll(() => server.close());
const { origin } = new URL(server.resolvedUrls.local[0]);
const hasCompiler = await canCompile();

function post(body, headers = { origin }) {
  return new Promise((resolve, reject) => {
    request(`${origin}/__warploom/compile`, { method: "POST", headers }, async (response) =>
      resolve({ status: response.statusCode, ...(await json(response)) }),
    )
      .on("error", reject)
      .end(typeof body === "string" ? body : JSON.stringify(body));
  });
}

test("says which compiler there is", async () => {
  const { compiler } = await (await fetch(`${origin}/__warploom/compile`)).json();
  expect(compiler !== "builtin").toBe(hasCompiler);
});

test.runIf(hasCompiler)("compiles with line information, and reports errors in place", async () => {
  const { ptx } = await post({ source: 'extern "C" __global__ void one(int* x) { *x = 1; }' });
  expect(ptx).toMatch(/\.entry one\(/);
  expect(ptx).toMatch(/\.file\s+1 "kernel.cu"/);
  expect(await post({ source: "\n__global__ void k() { missing(); }" })).toMatchObject({
    status: 422,
    diagnostics: [{ line: 2, severity: "error", message: expect.stringContaining("missing") }],
  });
});

test.each([
  ["another site", { origin: "https://site.test" }],
  ["another port", { origin: "http://127.0.0.1:1" }],
  ["a name rebound to loopback", { origin: "http://site.test", host: "site.test" }],
  ["no origin", {}],
])("refuses a request with %s", async (_, headers) => {
  expect(await post({ source: "" }, headers)).toMatchObject({ status: 403 });
});

test("refuses a malformed or oversized request", async () => {
  expect(await post("{")).toMatchObject({ status: 400 });
  expect(await post("null")).toMatchObject({ status: 400 });
  expect(await post({ source: " ".repeat(2 ** 20) })).toMatchObject({ status: 413 });
});
