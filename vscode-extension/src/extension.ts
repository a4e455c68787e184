// Joins the core to VS Code. The core decides; this side shows, asks and lends a model.
import * as vscode from "vscode";
import { checkConnection, createActions } from "./actions";
import { Chat } from "./chat";
import { registerCommands } from "./commands";
import { Core, failureOf } from "./core";
import { confirm } from "./dialogs";
import { environment, onEnvironmentChange, opening } from "./environment";
import { showTransfers } from "./files";
import { Model } from "./model";
import { Notices } from "./notices";
import { Panel } from "./panel";
import type { HostRequest } from "./shared/types";
import { createStatusBar } from "./status-bar";
import { registerTools } from "./tools";

let running: Core | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Copilot2Copilot", { log: true });
  const model = new Model(context);
  const chat = new Chat(context);

  const serve = async (request: HostRequest): Promise<unknown> => {
    switch (request.request) {
      case "confirm": {
        const [headline = "", ...detail] = request.message.split("\n\n");
        return confirm(headline, request.action, detail.join("\n\n"));
      }
      case "complete":
        return model.complete(request);
      case "open_chat":
        return chat.submitReadOnly(request.query).catch((error) => failureOf(error).message);
      case "read_secret":
        return context.secrets.get(request.name);
      case "write_secret":
        return context.secrets.store(request.name, request.value);
    }
  };
  const core = new Core(context, log, opening(context, model), serve);
  running = core;

  // Calls run side by side in the core, so an older environment could overtake a newer one.
  let configured: Promise<unknown> = Promise.resolve();
  const configure = () => {
    configured = configured
      .then(() => core.call("configure", { environment: environment(context, model) }))
      .catch((error: unknown) => core.logFault(failureOf(error)));
  };

  const actions = createActions(core, model, chat, context.extension.id);
  const calls = { ...actions, checkConnection: () => checkConnection(core, model) };
  const panel = new Panel(context, core, calls);
  const notices = new Notices(core, actions, panel, log);
  registerTools(context, core);
  context.subscriptions.push(
    log,
    onEnvironmentChange(model, configure),
    core.onNotice((notice) => notices.show(notice)),
    createStatusBar(core),
    showTransfers(core),
    registerCommands(actions, panel, log),
  );
}

export async function deactivate(): Promise<void> {
  await running?.close();
}
