import { serveInPage } from "../support/handler.ts";
import { checkFile } from "./check-file.ts";

await serveInPage(checkFile);
