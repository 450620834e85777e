import { serveInPage } from "../../e2e/support/handler.ts";
import { takeStep } from "./timed-case.ts";

await serveInPage(takeStep);
