// Packages what is built. .vscodeignore lists what goes in.
import { mkdirSync, readFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";

const { name, version } = JSON.parse(readFileSync("package.json", "utf8"));

mkdirSync("vsix", { recursive: true });
await createVSIX({
  packagePath: `vsix/${name}-${version}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
