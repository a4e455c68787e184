// Bundles the extension and its webview into dist/.
import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, outdir: "dist", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    target: "node22",
    external: ["vscode"],
    loader: { ".md": "text" },
  }),
  build({
    ...common,
    entryPoints: [
      { in: "src/webview/main.tsx", out: "webview" },
      { in: "src/webview/style.css", out: "webview" },
    ],
    target: "es2023",
  }),
]);

for (const [from, to] of [
  ["@vscode/codicons/dist/codicon.css", "codicon.css"],
  ["@vscode/codicons/dist/codicon.ttf", "codicon.ttf"],
  ["@vscode/codicons/LICENSE", "licenses/codicons.txt"],
  ["preact/LICENSE", "licenses/preact.txt"],
]) {
  cpSync(`node_modules/${from}`, `dist/${to}`);
}

// The core compiles the same file in, so both ways of answering follow one set of rules.
cpSync("../prompts/communication-boundary.md", "prompts/communication-boundary.md");
