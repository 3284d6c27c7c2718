// Tests the installed launcher. .ci/packages runs this in a project that has the packages.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

const launcher = path.resolve("node_modules/.bin/toolprobe");
const platformPackage = `toolprobe-${process.platform}-${process.arch}`;
const binary = path.resolve("node_modules", platformPackage, "toolprobe");
const contract = "contract: v1\ntools: [{name: book, description: Book a seat., args: {seats: integer}}]\n";
const limits = { timeout: 60_000 };

function outcome(program, args, input) {
  const { status, signal, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8" });
  return { status, signal, stdout, stderr };
}

/** Returns a copy of the launcher whose binary is this shell script, or is missing. */
function launcherOf(t, script, mode = 0o755) {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "launcher-"));
  t.after(() => fs.rmSync(project, { recursive: true }));
  if (script !== undefined) {
    const folder = path.join(project, "node_modules", platformPackage);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "toolprobe"), `#!/bin/sh\n${script}\n`, { mode });
  }
  const copy = path.join(project, "launcher.cjs");
  fs.copyFileSync(launcher, copy);
  return copy;
}

for (const [status, args, input] of [
  [0, ["lint", "-"], contract],
  [1, ["lint", "-"], contract.replace("args:", "required_args: [date], args:")],
  [2, ["lint", "no such $file *.yaml"], ""],
]) {
  test(`arguments, streams and exit status ${status} are the binary's`, () => {
    const direct = outcome(binary, args, input);
    assert.equal(direct.status, status);
    assert.notEqual(direct.stdout + direct.stderr, "");
    assert.deepEqual(outcome(launcher, args, input), direct);
  });
}

for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
  test(`mock answers while its input is open, and ${signal} ends it as it ends the binary`, limits, async () => {
    fs.writeFileSync("served.yaml", contract);
    const endings = [];
    for (const program of [binary, launcher]) {
      const mock = spawn(program, ["mock", "served.yaml"]);
      mock.stdin.write('{"jsonrpc":"2.0","id":7,"method":"ping"}\n');
      const [answer] = await once(mock.stdout, "data");
      assert.equal(JSON.parse(answer).id, 7);
      mock.kill(signal);
      endings.push(await once(mock, "close"));
    }
    assert.deepEqual(endings[1], endings[0]);
  });
}

for (const name of ["HUP", "INT", "QUIT", "TERM"]) {
  test(`SIG${name} reaches the binary, and the launcher waits for it`, limits, async (t) => {
    const child = spawn(launcherOf(t, `trap 'sleep 0.1; exit 42' ${name}; echo ready; read -r line`));
    await once(child.stdout, "data");
    child.kill(`SIG${name}`);
    assert.deepEqual(await once(child, "exit"), [42, null]);
  });
}

test("the launcher dies of the signal that killed the binary", (t) => {
  for (const name of ["INT", "TERM", "KILL"]) {
    assert.equal(outcome(launcherOf(t, `kill -${name} $$`)).signal, `SIG${name}`);
  }
  assert.equal(outcome(launcherOf(t, "kill -PIPE $$")).status, 141);
});

test("a missing platform package is named", (t) => {
  const { status, stdout, stderr } = outcome(launcherOf(t));
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, new RegExp(`^toolprobe: the package ${platformPackage}, .* is not installed`));
});

test("a binary that cannot run is not taken for findings", (t) => {
  const { status, stderr } = outcome(launcherOf(t, "", 0o644));
  assert.equal(status, 2);
  assert.match(stderr, /^toolprobe: cannot run .*EACCES/);
});
