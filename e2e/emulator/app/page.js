import ptx from "./kernels.ptx?raw";
import { runScenario } from "./scenario.js";

const violations = [];
addEventListener("securitypolicyviolation", (event) => violations.push(event.effectiveDirective));
runScenario(ptx, undefined, Number(new URLSearchParams(location.search).get("tries")))
  .then((outcome) => JSON.stringify({ ...outcome, violations: [...new Set(violations)] }), String)
  .then((text) => document.querySelector("output").append(text));
