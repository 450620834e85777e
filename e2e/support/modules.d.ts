/** The text of a module's bundle for a browser: see scripts/bundle.mjs. */
declare module "*?page" {
  const code: string;
  export default code;
}
