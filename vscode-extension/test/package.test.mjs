import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "./harness/index.mjs";

test("the package installs and activates, with this platform's module and no test code", async (t) => {
  const world = new World(t);
  const colleague = await world.colleague("li");
  const window = await colleague.open(world.repository("shop"));
  await window.activated();

  const files = await window.evaluate((vscode) => {
    const { extensionPath } = vscode.extensions.getExtension("talk2copilot.copilot2copilot");
    return process.getBuiltinModule("node:fs").readdirSync(extensionPath, { recursive: true });
  });
  for (const file of [
    `native/${process.platform}-${process.arch}.node`,
    "dist/webview.js",
    "dist/webview.css",
    "dist/codicon.ttf",
    "LICENSE.txt",
  ]) {
    assert.ok(files.includes(file), `${file} is not in the package`);
  }
  assert.deepEqual(
    files.filter((file) => /^(test|src|scripts|node_modules)\b/.test(file)),
    [],
  );
});
