// Types for .ptx and .cu imports that have no declaration file of their own yet. In a TypeScript project:
// /// <reference types="warploom/client" />

declare module "*.ptx" {
  const source: import("warploom").PtxSource & { readonly ptx: string; readonly file: string };
  export default source;
}

declare module "*.cu" {
  const source: import("warploom").PtxSource & { readonly ptx: string; readonly file: string };
  export default source;
}

declare module "*?program" {
  /** Where to fetch the built program from. */
  const url: string;
  export default url;
}
