// The Agents window runs no extension's tools. It gets `c2c mcp`, which finds the same profile.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import * as vscode from "vscode";
import { CoreError, failureOf } from "./core";
import { confirm } from "./dialogs";
import { t } from "./shared/l10n";
import type { Note } from "./shared/panel";

const PROGRAM = process.platform === "win32" ? "c2c.exe" : "c2c";

type Servers = { mcpServers?: Record<string, { command?: string; args?: string[] }> };

async function findProgram(): Promise<string> {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((each) => isAbsolute(each));
  const onPath = folders.map((folder) => join(folder, PROGRAM)).find((file) => existsSync(file));
  if (onPath) return onPath;
  const title = t("Where is the program c2c? The relay's operator has it.");
  const [chosen] = (await vscode.window.showOpenDialog({ title })) ?? [];
  if (!chosen) throw new vscode.CancellationError();
  return chosen.fsPath;
}

async function readServers(file: string): Promise<Servers> {
  try {
    const text = existsSync(file) ? new TextDecoder().decode(await readFile(file)) : "";
    return text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    const cause = failureOf(error).message;
    const message = t("{0} cannot be read ({1}). Correct it, and try again.", file, cause);
    throw new CoreError({ code: "file", message });
  }
}

export async function offerToAgentsWindow(): Promise<Note> {
  const file = join(process.env.COPILOT_HOME || join(homedir(), ".copilot"), "mcp-config.json");
  const command = await findProgram();
  const detail = t(
    "This adds the server {0} mcp to {1}. Copilot CLI reads that too.",
    command,
    file,
  );
  if (!(await confirm(t("Let the Agents window ask your colleagues?"), t("Add"), detail))) {
    throw new vscode.CancellationError();
  }
  const servers = await readServers(file);
  const before = servers.mcpServers?.c2c;
  // The user may have given the same program options of their own, such as `--home`.
  const args = (before?.command === command && before.args) || ["mcp"];
  const c2c = { tools: ["*"], ...before, type: "stdio", command, args };
  const changed = { ...servers, mcpServers: { ...servers.mcpServers, c2c } };
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${JSON.stringify(changed, null, 2)}\n`, { mode: 0o600 });
  return t("New sessions in the Agents window can ask your colleagues.");
}
