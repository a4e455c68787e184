// What only VS Code knows, in the form that the core takes.
import * as vscode from "vscode";
import type { Attention } from "./attention";
import type { Model } from "./model";
import type { Environment, Opening } from "./shared/types";

export const SECTION = "talk2copilot";
/** How many questions the model answers at once. */
const JOBS = 4;

type Manifest = { contributes: { configuration: [{ properties: object }] } };

/** A repository's own settings must not send the connection elsewhere. */
function usersHttpSetting<Value>(key: string): Value | undefined {
  return vscode.workspace.getConfiguration("http").inspect<Value>(key)?.globalValue;
}

function proxy(): Pick<Environment, "proxy" | "proxy_authorization" | "no_proxy"> {
  if (usersHttpSetting<string>("proxySupport") === "off") {
    return { proxy: null, proxy_authorization: null, no_proxy: [] };
  }
  const text = (value: unknown) => (typeof value === "string" ? value : null);
  return {
    proxy: text(usersHttpSetting("proxy")),
    proxy_authorization: text(usersHttpSetting("proxyAuthorization")),
    no_proxy: [usersHttpSetting("noProxy")].flat().flatMap((host) => text(host) ?? []),
  };
}

/** The manifest's first group is the core's. Their scopes keep a workspace's values out. */
function settings(context: vscode.ExtensionContext): Record<string, unknown> {
  const manifest: Manifest = context.extension.packageJSON;
  const keys = Object.keys(manifest.contributes.configuration[0].properties);
  const all = vscode.workspace.getConfiguration();
  return Object.fromEntries(keys.map((key) => [key.slice(SECTION.length + 1), all.get(key)]));
}

export function environment(
  context: vscode.ExtensionContext,
  model: Model,
  attention: Attention,
): Environment {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri);
  return {
    folders: folders.filter((uri) => uri.scheme === "file").map((uri) => uri.fsPath),
    trusted: vscode.workspace.isTrusted,
    idle: attention.isIdle,
    model: model.access,
    jobs: JOBS,
    settings: settings(context),
    ...proxy(),
  };
}

export function opening(
  context: vscode.ExtensionContext,
  model: Model,
  attention: Attention,
): Opening {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  return {
    storage: context.globalStorageUri.fsPath,
    workspace: (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString() ?? "no-folder",
    is_one_folder: !workspaceFile,
    environment: environment(context, model, attention),
    language: vscode.env.language,
  };
}

export function onEnvironmentChange(
  model: Model,
  attention: Attention,
  listener: () => void,
): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidGrantWorkspaceTrust(listener),
    attention.onDidChange(listener),
    model.onDidChangeAccess(listener),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SECTION) || change.affectsConfiguration("http")) listener();
    }),
  );
}
