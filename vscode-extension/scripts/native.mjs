// Builds the native module with cargo and puts it where the extension loads it from.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { profile } from "./profile.mjs";

// Cargo picks features by the selected packages. Selecting the same ones as `cargo xtask`
// keeps every dependency from being compiled twice.
const selection = ["--workspace", "--exclude", "xtask", "--lib"];
// `cargo xtask test` has built the dev profile with the tests, whose features differ.
if (profile === "dev") selection.push("--tests");
const cargo = spawnSync(
  "cargo",
  [
    "build",
    "--locked",
    "--profile",
    profile,
    ...selection,
    "--message-format=json-render-diagnostics",
  ],
  { cwd: "..", stdio: ["ignore", "pipe", "inherit"], encoding: "utf8", maxBuffer: 256 << 20 },
);
if (cargo.error) {
  console.error(`Cannot run cargo (${cargo.error.message}). Install Rust and put cargo on PATH.`);
}
if (cargo.status !== 0) process.exit(1);

const library = cargo.stdout
  .split("\n")
  .filter((line) => line.startsWith("{"))
  .map((line) => JSON.parse(line))
  .filter((message) => message.target?.name === "talk2copilot_node")
  .flatMap((message) => message.filenames ?? [])
  .find((file) => /\.(so|dylib|dll)$/.test(file));
if (!library) throw new Error("cargo built no dynamic library for talk2copilot-node");

const destination = `native/${process.platform}-${process.arch}.node`;
mkdirSync("native", { recursive: true });
// Writing over a module that a window has loaded would crash that window.
rmSync(destination, { force: true });
copyFileSync(library, destination);
console.log(`Built ${destination} (${profile})`);
