export { type WarploomPluginOptions, warploom } from "./plugin.ts";
