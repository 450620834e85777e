// Installs what a fresh clone lacks: the npm packages and, with --chromium, a browser for the tests.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { findChromium, findOnPath } from "./find-chromium.mjs";

/** @param {string} command */
function succeeds(command) {
  console.error(`$ ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(command, { shell: true, stdio: "inherit", env }).status === 0;
}

/** @param {string} message */
function fail(message) {
  console.error(message);
  process.exit(1);
}

function packagesAreInstalled() {
  /** @param {string} path */
  const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {});
  const { dependencies, devDependencies } = read("package.json");
  const locked = read("package-lock.json").packages;
  return Object.keys({ ...dependencies, ...devDependencies }).every(
    (name) => read(`node_modules/${name}/package.json`).version === (locked?.[`node_modules/${name}`]?.version ?? ""),
  );
}

function installChromium() {
  const sudo = process.getuid?.() === 0 ? "" : "sudo ";
  const systemPackages = {
    "apt-get": `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends chromium`,
    dnf: `${sudo}dnf install -y chromium`,
    pacman: `${sudo}pacman -S --noconfirm chromium`,
  };
  const fromSystem = Object.entries(systemPackages).find(([manager]) => findOnPath([manager]))?.[1];
  if (succeeds("npx playwright install --no-shell chromium")) {
    // A bare container lacks the libraries that the download needs.
    if (!sudo) succeeds("npx playwright install-deps chromium");
    return true;
  }
  return fromSystem !== undefined && succeeds(fromSystem);
}

if (!packagesAreInstalled() && !succeeds("npm install --include=dev --no-audit --no-fund")) {
  fail("The npm packages could not be installed.");
}
if (process.argv.includes("--chromium") && !findChromium() && !installChromium()) {
  fail("Chromium could not be installed. Install it yourself, and put it on PATH or set CHROMIUM_PATH.");
}
