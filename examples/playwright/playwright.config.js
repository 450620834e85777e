import { defineConfig } from "@playwright/test";

const port = Number(process.env.PORT ?? 5199);

export default defineConfig({
  webServer: { command: `npx vite --port ${port} --strictPort`, port },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      // WebGPU on SwiftShader, so that the tests need no GPU.
      args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
    },
  },
});
