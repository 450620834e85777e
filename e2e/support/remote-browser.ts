import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { findOnPath } from "../../scripts/find-chromium.mjs";
import { type Adapter, adapterEnvironment } from "./adapters.ts";
import { chromiumOptions } from "./chromium.ts";
import type { Envelope } from "./handler.ts";
import { type Remote, unwrap, whenEnded } from "./remote.ts";

export const browsers = ["chromium", "firefox"] as const;
export type Browser = (typeof browsers)[number];

interface OpenPage {
  readonly ended: Promise<never>;
  close(): Promise<void>;
}

async function openInChromium(url: string, adapter: Adapter): Promise<OpenPage> {
  if (adapter !== "swiftshader" && adapter !== "gpu") throw new Error("Chromium runs on swiftshader or gpu");
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch(chromiumOptions(adapter));
  const page = await browser.newPage();
  const ended = new Promise<never>((_, reject) => {
    page.on("crash", () => reject(new Error("the page crashed")));
    page.on("pageerror", reject);
    browser.on("disconnected", () => reject(new Error("Chromium ended")));
  });
  ended.catch(() => {});
  await page.goto(url, { waitUntil: "commit" });
  return { ended, close: () => browser.close() };
}

export const findFirefox = (): string | undefined => process.env.FIREFOX_PATH || findOnPath(["firefox", "firefox-esr"]);

/** Playwright drives only its own build of Firefox, so the installed one is started by hand. */
export async function openInFirefox(url: string, adapter: Adapter): Promise<OpenPage> {
  const firefox = findFirefox();
  if (!firefox) throw new Error("Firefox was not found. Put it on PATH or set FIREFOX_PATH.");
  const profile = await mkdtemp(join(tmpdir(), "warploom-firefox-"));
  const preferences = [
    "dom.webgpu.enabled",
    "gfx.webgpu.ignore-blocklist",
    // A new profile calls home, and the page needs nothing but loopback.
    "network.dns.disabled",
    "datareporting.policy.dataSubmissionPolicyBypassNotification",
  ];
  await writeFile(join(profile, "user.js"), preferences.map((name) => `user_pref("${name}", true);\n`).join(""));
  const child = spawn(firefox, ["--headless", "--no-remote", "--profile", profile, url], {
    env: { ...process.env, ...adapterEnvironment(adapter) },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = whenEnded(child, "Firefox");
  const kill = (): boolean => child.kill("SIGKILL");
  process.on("exit", kill);
  return {
    ended,
    async close() {
      process.off("exit", kill);
      kill();
      child.stderr.destroy();
      await ended.catch(() => {});
      await rm(profile, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function sendFile(path: string, response: ServerResponse): Promise<void> {
  const stats = await stat(path).catch(() => undefined);
  response.writeHead(stats?.isFile() ? 200 : 404, { "content-length": stats?.isFile() ? stats.size : 0 });
  if (stats?.isFile()) createReadStream(path, { highWaterMark: 2 ** 22 }).pipe(response);
  else response.end();
}

/** Opens a page that runs `code`, which must call `serveInPage`. */
export async function startBrowser<Request, Reply>(
  browser: Browser,
  adapter: Adapter,
  code: string,
): Promise<Remote<Request, Reply>> {
  // The page may read any file, so its address cannot be guessed.
  const base = `/${randomUUID()}/`;
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    response.setHeader("cache-control", "no-store");
    response.setHeader("cross-origin-opener-policy", "same-origin");
    response.setHeader("cross-origin-embedder-policy", "require-corp");
    if (pathname === `${base}next`) server.emit("posted", await json(request), response);
    else if (pathname === `${base}file`) await sendFile(searchParams.get("path") ?? "", response);
    else if (pathname === `${base}page.js`) response.setHeader("content-type", "text/javascript").end(code);
    else if (pathname !== base) response.writeHead(404).end();
    else response.setHeader("content-type", "text/html").end('<script type="module" src="page.js"></script>');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const nextPost = (): Promise<[Envelope<Reply>, ServerResponse]> => once(server, "posted") as never;

  let post = nextPost();
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`;
  const page = await (browser === "firefox" ? openInFirefox : openInChromium)(url, adapter);
  return {
    async send(request) {
      const [, waiting] = await Promise.race([post, page.ended]);
      post = nextPost();
      waiting.end(JSON.stringify(request));
      return unwrap((await Promise.race([post, page.ended]))[0]);
    },
    async close() {
      await page.close();
      server.close();
      server.closeAllConnections();
    },
  };
}
