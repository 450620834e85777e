#!/usr/bin/env node
import { runCommandLine } from "./program.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const status = await runCommandLine(process.argv.slice(2));
// Dawn can keep the event loop alive, so the process ends itself once its output has drained.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(status);
