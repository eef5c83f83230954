#!/usr/bin/env node
// The `slicedrift` command of the npm package. It starts the program from this platform's package.
"use strict";

const { spawn } = require("node:child_process");
const path = require("node:path");

// As in slicedrift itself. Exit code 1 would mean that drift was found.
const NOT_JUDGED = 2;
const IS_WINDOWS = process.platform === "win32";
const PLATFORM_PACKAGE = `@slicedrift/${process.platform}-${process.arch}`;

function fail(message) {
  console.error(`slicedrift: ${message}`);
  process.exit(NOT_JUDGED);
}

function findProgram() {
  try {
    const folder = path.dirname(require.resolve(`${PLATFORM_PACKAGE}/package.json`));
    return path.join(folder, "program", IS_WINDOWS ? "slicedrift.exe" : "slicedrift");
  } catch {
    fail(`the package ${PLATFORM_PACKAGE} is missing. Install its tarball too, or install slicedrift with pipx.`);
  }
}

function passSignalsOn() {
  if (IS_WINDOWS) {
    // The console gives Ctrl-C to the program too, and `kill` there would leave it no time to clean up.
    process.on("SIGINT", () => {});
    return;
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
    process.on(signal, () => child.kill(signal));
  }
}

function endAsTheProgramDid(code, signal) {
  if (signal === null) {
    process.exit(code);
  }
  // This code counts only if Node outlives the signal, as it does SIGPIPE.
  process.exitCode = 128 + require("node:os").constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

const program = findProgram();
passSignalsOn();
const child = spawn(program, process.argv.slice(2), {
  stdio: "inherit",
  // SIGKILL cannot be passed on, so the program watches this process.
  env: { ...process.env, SLICEDRIFT_LAUNCHER_PID: String(process.pid) },
});
child.on("error", (error) => fail(`${program} cannot be started (${error.code}).`));
child.on("exit", endAsTheProgramDid);
