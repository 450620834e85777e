// Installs the built-in compiler and builds its libraries, so that this does not slow the tests that run beside it.
import { prepareCompiler } from "../e2e/support/prepare-compiler.ts";

await prepareCompiler();
