import "@fontsource-variable/instrument-sans";
import "@fontsource-variable/jetbrains-mono";
import "@fontsource/instrument-serif/latin-400.css";
import "@fontsource/instrument-serif/latin-400-italic.css";
import "./styles/base.css";
import { render } from "preact";
import { App } from "./app/app.tsx";
import { findDevices } from "./app/device.ts";

await findDevices();
render(<App />, document.getElementById("app") as HTMLElement);
