// The package as users get it: packed, installed outside the checkout, and driven through the examples.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createSocketServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { preview } from "vite";
import { projectRoot } from "../scripts/entry-points.ts";
import { adapterEnvironment, defaultAdapter } from "./support/adapters.ts";
import { chromiumPath } from "./support/chromium.ts";
import { corpusRoot } from "./support/corpus.ts";
import { canCompile } from "./support/cuda.ts";
import { prepareCompiler } from "./support/prepare-compiler.ts";
import { expect, test, withDevServer } from "./support/test.ts";

const NPM_INSTALL = "npm install --prefer-offline --no-audit --no-fund";
let scratch: string;

function shell(command, cwd, env = {}) {
  // npm passes its own settings down, and Playwright tells its workers who they are.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|TEST_|PW_)/.test(name),
  );
  try {
    return execSync(`${command} 2>&1`, { cwd, encoding: "utf8", env: { ...Object.fromEntries(inherited), ...env } });
  } catch (error) {
    throw new Error(`${command}\n${error.stdout}`);
  }
}

function installExamples(name, packageSpec) {
  const folder = join(scratch, name);
  cpSync(join(projectRoot, "examples"), folder, {
    recursive: true,
    filter: (path) => !/node_modules|package-lock|\.d\.ts$/.test(path.slice(projectRoot.length)),
  });
  shell(`npm pkg set "dependencies.warploom=${packageSpec}" && ${NPM_INSTALL}`, folder);
  return folder;
}

/** The colour at a fraction of the canvas's width and height, as it is on screen. */
async function colourAt(page, x, y) {
  const png = (await page.locator("canvas").screenshot()).toString("base64");
  return page.evaluate(
    async ([data, u, v]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return [...context.getImageData(u * image.width, v * image.height, 1, 1).data.slice(0, 3)];
    },
    [png, x, y],
  );
}

async function withStaticServer(outDir, use) {
  // Vite would otherwise switch this whole process, and the npm that it starts, to production.
  process.env.NODE_ENV ??= "development";
  const server = await preview({ configFile: false, build: { outDir }, preview: { host: "127.0.0.1", port: 0 } });
  await use(server.resolvedUrls.local[0]).finally(() => server.close());
}

function freePort() {
  return new Promise((resolve) => {
    const server = createSocketServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}

/** What must work however the package was installed. */
function testInstallation(folder) {
  test("the command line runs, on the emulator until Dawn is installed", () => {
    const command = `npx --no -- warploom run "${corpusRoot}/programs/basic-vector-add/case.json"`;
    const env = adapterEnvironment(defaultAdapter());
    expect(shell(command, folder(), env)).toMatch(/ran on PTX emulator; the results match/);
    shell(`${NPM_INSTALL} webgpu`, folder());
    expect(shell(`${command} --device webgpu`, folder(), env)).toMatch(/the results match/);
  });

  test("a whole program runs, once the packages that the error names are installed", async () => {
    cpSync(join(projectRoot, "e2e/builtin/app/squares.cu"), join(folder(), "main.cu"));
    // A new number each time, so that the build is not in the cache.
    const warploom = (args, env = {}) => shell(`npx --no -- warploom ${args} -DRUN=${Date.now()}`, folder(), env);
    const withoutCache = { WARPLOOM_CACHE: mkdtempSync(join(scratch, "cache-")) };
    const failure = await Promise.resolve()
      .then(() => warploom("run main.cu", withoutCache))
      .catch(String);
    expect(failure).toMatch(/is missing. Install them with:\n {2}npm install/);
    shell(`${/npm install .*/.exec(failure)[0]} --prefer-offline --no-audit --no-fund`, folder());
    expect(warploom("run main.cu --device emulator")).toBe("1 4 9\n");

    warploom("build main.cu");
    expect(shell("npx --no -- warploom run main.wasm --device emulator", folder(), withoutCache)).toBe("1 4 9\n");
    const script = `
      import { createCudaCompiler } from "warploom/cuda";
      console.log((await (await createCudaCompiler()).compile("__global__ void k() {}")).ptx);`;
    writeFileSync(join(folder(), "compile.js"), script);
    expect(shell("node compile.js", folder())).toContain(".entry _Z1kv");
  });

  test("the Vite app builds, type-checks and draws", async ({ page }) => {
    test.skip(!(await canCompile()), "needs nvcc or clang");
    const app = join(folder(), "vite-app");
    expect(shell("npx --no -- vite build --logLevel warn && npx --no -- tsc", app)).not.toMatch(/externalized/);
    await withStaticServer(join(app, "dist"), async (url) => {
      await page.goto(url);
      await expect.poll(() => colourAt(page, 0.02, 0.02)).toEqual([0, 0, 160]);
      expect(await colourAt(page, 0.65, 0.5)).toEqual([0, 0, 0]);
    });
  });
}

test.describe.configure({ timeout: 300_000 });
test.beforeAll(async () => {
  await prepareCompiler();
  scratch = mkdtempSync(join(tmpdir(), "warploom-package-"));
});
test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test.describe("from npm pack", () => {
  let examples: string;
  let tarball: string;
  test.beforeAll(() => {
    test.setTimeout(300_000);
    tarball = join(
      scratch,
      shell(`npm pack --silent --pack-destination "${scratch}"`, projectRoot).trim().split("\n").at(-1),
    );
    examples = installExamples("packed", `file:${tarball}`);
  });

  test("publint and arethetypeswrong find nothing", () => {
    expect(shell(`npx --no -- publint run "${tarball}" --strict`, projectRoot)).toContain("All good");
    shell(`npx --no -- attw "${tarball}"`, projectRoot);
  });

  test("the libraries that only whole programs need are bundled, with their licences", () => {
    const modules = join(examples, "node_modules");
    for (const name of ["@bjorn3/browser_wasi_shim", "nanotar"]) {
      expect(existsSync(join(modules, name))).toBe(false);
      expect(readFileSync(join(modules, "warploom/dist/LICENSES.md"), "utf8")).toContain(name);
    }
  });

  test("a page with no bundler", ({ page }) =>
    withStaticServer(examples, async (url) => {
      await page.goto(`${url}script-page/`);
      await expect(page.locator("output")).toHaveText("12, 24, 36, 48 on webgpu");
    }));

  test("a Worker, served and built", async ({ page }) => {
    const root = join(examples, "worker");
    const countsPrimes = async (url) => {
      await page.goto(url);
      await expect(page.locator("output")).toHaveText("1229 primes, the last 9973");
    };
    await withDevServer({ root }, countsPrimes);
    shell("npx --no -- vite build", root);
    await withStaticServer(join(root, "dist"), countsPrimes);
  });

  test("three.js draws what the kernel writes", ({ page }) =>
    withDevServer({ root: join(examples, "three") }, async (url) => {
      await page.goto(url);
      await expect.poll(() => colourAt(page, 0.02, 0.02)).toEqual([0, 0, 0]);
      await expect.poll(() => colourAt(page, 0.4, 0.55)).not.toEqual([0, 0, 0]);
      const before = await colourAt(page, 0.4, 0.55);
      await expect.poll(() => colourAt(page, 0.4, 0.55)).not.toEqual(before);
    }));

  test("the emulator's worker threads start from the installed files", () => {
    const program = `
      import { createContext } from "warploom";
      import { readFileSync } from "node:fs";
      const started = new Promise((resolve, reject) => process.on("worker", (worker) => worker.on("message", resolve).on("error", reject)));
      const context = await createContext({ device: "emulator", emulator: { workers: 2 } });
      const { kernels } = await context.loadModule(readFileSync("script-page/saxpy.ptx"));
      const x = context.upload(new Float32Array(2 ** 23).fill(1));
      context.queue.launch(kernels.saxpy, { grid: 2 ** 15, block: 256 }, [x.length, 2, x, x]);
      console.log(new Set(await x.read()), Boolean(await started));`;
    writeFileSync(join(examples, "threads.js"), program);
    expect(shell("node threads.js", examples, { NO_COLOR: "1", FORCE_COLOR: undefined })).toBe("Set(1) { 3 } true\n");
  });

  test("a Playwright test of a user's kernel", async () => {
    const env = { CHROMIUM_PATH: chromiumPath(), PORT: String(await freePort()) };
    expect(shell("npm run playwright", examples, env)).toContain("2 passed");
  });

  testInstallation(() => examples);

  /** Makes saxpy hot. `builds` counts its pipelines. */
  const heatUp = `
    const { createContext } = await import("warploom");
    const context = await createContext({ device: "webgpu" });
    const { kernels } = await context.loadModule(ptx);
    const [x, y] = [context.upload(Float32Array.of(1)), context.allocate(Float32Array, 1)];
    const launch = () => context.queue.launch(kernels.saxpy, { grid: 1, block: 32 }, [1, 2, x, y]);
    const device = context.gpuDevice;
    const create = device.createComputePipelineAsync.bind(device);
    let builds = 0;
    device.createComputePipelineAsync = (descriptor) => (builds++, create(descriptor));
    for (let count = 0; count < 10; count++) await launch();`;

  test("a hot kernel is translated in a worker, which keeps Node running only while it is awaited", () => {
    shell(`${NPM_INSTALL} webgpu`, examples);
    const run = (ending) => {
      const program = `import { readFileSync } from "node:fs";
        const ptx = readFileSync("script-page/saxpy.ptx");
        let replies = 0;
        let worker;
        process.on("worker", (started) => (worker = started.on("message", ({ shader }) => shader && replies++)));
        ${heatUp}
        ${ending}`;
      writeFileSync(join(examples, "hot.js"), program);
      return shell("node hot.js", examples, adapterEnvironment(defaultAdapter()));
    };
    const awaited = "await context.whenOptimized(); launch(); console.log([replies, builds, await y.read()].join());";
    expect(run(awaited)).toMatch(/^1,2,22$/m);
    expect(run('process.on("exit", () => console.log("left running: " + (worker.threadId > 0)));')).toMatch(
      /^left running: true$/m,
    );
  });

  test("in a page too, where it ends with its context", ({ page }) =>
    withStaticServer(examples, async (url) => {
      await page.goto(`${url}script-page/`);
      const outcome = await page.evaluate(`(async () => {
        const ptx = await (await fetch("saxpy.ptx")).text();
        let replies = 0;
        globalThis.Worker = class extends Worker {
          constructor(...args) {
            super(...args);
            this.addEventListener("message", ({ data }) => data.shader && replies++);
          }
        };
        ${heatUp}
        await context.whenOptimized();
        launch();
        const [sum] = await y.read();
        context.dispose();
        return [replies, builds, sum];
      })()`);
      expect(outcome).toEqual([1, 2, 22]);
      await expect.poll(() => page.workers().length).toBe(0);
    }));

  test("editing CUDA redraws in place, shows errors in the overlay and retypes the arguments", async ({ page }) => {
    test.skip(!(await canCompile()), "needs nvcc or clang");
    const root = join(examples, "vite-app");
    const path = join(root, "mandelbrot.cu");
    const source = readFileSync(path, "utf8");
    await withDevServer({ root, logLevel: "silent", server: { watch: {} } }, async (url) => {
      await page.goto(url);
      await expect.poll(() => colourAt(page, 0.02, 0.02)).toEqual([0, 0, 160]);
      await page.evaluate("window.survives = true");

      writeFileSync(path, source.replace("160", "missing"));
      await expect(page.locator("vite-error-overlay .file")).toContainText(/mandelbrot.cu:\d+/);
      writeFileSync(path, source.replace("160", "80"));
      await expect(page.locator("vite-error-overlay")).toHaveCount(0);
      await expect.poll(() => colourAt(page, 0.02, 0.02)).toEqual([0, 0, 80]);
      expect(await page.evaluate("window.survives")).toBe(true);

      writeFileSync(path, source.replace("int iterations", "int iterations, float* extra"));
      await expect.poll(() => readFileSync(`${path}.d.ts`, "utf8")).toContain("extra:");
      expect(() => shell("npx --no -- tsc", root)).toThrow(/main.ts.*not assignable/);
    });
  });
});

test.describe("from a git URL", () => {
  let examples: string;
  test.beforeAll(() => {
    test.setTimeout(300_000);
    // A repository of the working tree as it is now, committed or not.
    const repository = join(scratch, "repository");
    mkdirSync(repository);
    const git = `git --git-dir "${repository}/.git" --work-tree . -c user.name=test -c user.email=test@localhost`;
    shell(
      `git init -q "${repository}" && ${git} add package*.json *.ts *.json include libc scripts shaders src`,
      projectRoot,
    );
    shell(`${git} commit -qm snapshot`, projectRoot);
    examples = installExamples("cloned", `git+${pathToFileURL(repository)}`);
  });

  testInstallation(() => examples);
});
