import { defineConfig, type UserConfig } from "vite";
import { entryPoints, projectRoot, sourceAliases } from "./scripts/entry-points.ts";
import { compileRoute } from "./src/vite/compile-route.ts";
import { warploom } from "./src/vite/index.ts";

const library: UserConfig = {
  build: {
    target: "es2022",
    minify: false,
    lib: { entry: { ...entryPoints, cli: "src/cli/main.ts" }, formats: ["es"] },
    rolldownOptions: {
      external: [/^node:/, /^zod/, "commander", "vite", "webgpu"],
      output: { chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
};

const playground: UserConfig = {
  root: `${projectRoot}demo`,
  base: "./",
  resolve: { alias: sourceAliases },
  plugins: [warploom({ declarations: false }), compileRoute()],
  worker: { format: "es", plugins: () => [warploom({ declarations: false })] },
  build: { target: "es2022", outDir: `${projectRoot}site`, emptyOutDir: true },
};

export default defineConfig(({ mode }) => (mode === "library" ? library : playground));
