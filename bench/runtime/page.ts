import { serveInPage } from "../../e2e/support/handler.ts";
import { measure } from "./measure.ts";

await serveInPage(measure);
