import { readFileSync } from "node:fs";

const { name, version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url)));

/** Cargo's profile for the native module. */
export const profile = process.env.TALK2COPILOT_PROFILE || "release";

/** Any other build says so in its name, so that it is not handed out by mistake. */
export const packagePath = `vsix/${name}-${version}${profile === "release" ? "" : `-${profile}`}.vsix`;
