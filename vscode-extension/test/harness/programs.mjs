// Finds the programs that the tests run. `cargo xtask test` asks here what it has to install.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { packagePath } from "../../scripts/profile.mjs";

export const extensionRoot = fileURLToPath(new URL("../..", import.meta.url));
const checkout = dirname(extensionRoot);
const tools = join(checkout, ".tools");
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
export const manifest = readJson(join(extensionRoot, "package.json"));

process.env.PLAYWRIGHT_BROWSERS_PATH = join(tools, "browsers");
export const { chromium } = await import("playwright-core");

function onPath(name) {
  const files = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return files.filter(existsSync).map((file) => realpathSync(file));
}

function required(file, command) {
  if (!existsSync(file)) throw new Error(`${file} is missing. Run \`${command}\` first.`);
  return file;
}

/** Its launcher script mangles spaces, so this gives the entry point and the Node beside it. */
export function findCodeServer() {
  const prefixes = [
    join(tools, "code-server"),
    ...onPath("code-server").map((file) => join(file, "../..")),
  ];
  // The layouts of conda, of npm (local and global), and of the makers' archive.
  const layouts = [
    ["share/code-server", "bin/node"],
    ["node_modules/code-server", "node_modules/node/bin/node"],
    ["..", "../../../../bin/node"],
    [".", "lib/node"],
  ];
  const minor = (version) => Number(version.split(".")[1]);
  for (const prefix of prefixes) {
    for (const [folder, nodeFile] of layouts) {
      const entry = join(prefix, folder, "out/node/entry.js");
      const node = join(prefix, nodeFile);
      if (!existsSync(entry) || !existsSync(node)) continue;
      const { version } = readJson(join(prefix, folder, "package.json"));
      if (minor(version) >= minor(manifest.engines.vscode)) return { node, entry };
    }
  }
  throw new Error(
    `No code-server for VS Code ${manifest.engines.vscode}. \`cargo xtask test\` installs it.`,
  );
}

export function findChromium() {
  // The first draws no window of its own, which makes the tests faster.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  return names.flatMap(onPath)[0] ?? required(chromium.executablePath(), "cargo xtask test");
}

let target;
export function targetFolder() {
  const args = ["metadata", "--no-deps", "--format-version=1"];
  target ??= JSON.parse(execFileSync("cargo", args, { cwd: checkout })).target_directory;
  return target;
}

export const binary = (name) =>
  required(join(targetFolder(), "debug", name), "cargo build --workspace");

export const packagedExtension = () => required(join(extensionRoot, packagePath), "npm run vsix");
