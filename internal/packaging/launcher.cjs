#!/usr/bin/env node
// Runs the binary of this platform's package, and stands in for it: same streams, signals and exit status.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const isWindows = process.platform === "win32";

/**
 * Ends with toolprobe's status for "could not check", since 1 would mean findings.
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(`toolprobe: ${cause}`);
  process.exit(2);
}

function findBinary() {
  const name = `toolprobe-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${name}/toolprobe${isWindows ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${name}, which holds the binary for this platform, is not installed; ` +
        "install its .tgz file from the same build as toolprobe's, and do not omit optional dependencies",
    );
  }
}

const binary = findBinary();

// Listening starts first, so that no signal can end the launcher and leave the binary running.
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM"])) {
  process.on(signal, () => {
    // A Windows console tells the binary itself, and kill() there would give it no time to clean up.
    if (!isWindows) child.kill(signal);
  });
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal === null) process.exit(status);
  // A shell's status for the signal, in case it is one that Node.js survives.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
