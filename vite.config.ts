import { defineConfig, type UserConfig } from "vite";
import { entryPoints, projectRoot, sourceAliases } from "./scripts/entry-points.ts";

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
  worker: { format: "es" },
  build: { target: "es2022", outDir: `${projectRoot}site`, emptyOutDir: true },
};

export default defineConfig(({ mode }) => (mode === "library" ? library : playground));
