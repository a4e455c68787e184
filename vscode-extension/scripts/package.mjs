// Packages what is built. .vscodeignore lists what goes in.
import { mkdirSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { packagePath } from "./profile.mjs";

mkdirSync("vsix", { recursive: true });
await createVSIX({
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
