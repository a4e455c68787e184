// The command palette. The manifest gives each command its title.
import * as vscode from "vscode";
import { type Actions, report } from "./actions";
import { SECTION } from "./environment";
import type { Panel } from "./panel";
import type { Note } from "./shared/panel";

/** Actions that need no input, each under its own name. */
const PLAIN = [
  "allowBackgroundAnswers",
  "chooseModel",
  "toggleDoNotDisturb",
  "openSettings",
  "copyInvite",
  "openInboxFolder",
  "saveTemplate",
  "resetBreaker",
  "clearHistory",
  "exportAuditLog",
  "retire",
] as const satisfies (keyof Actions)[];

export function registerCommands(
  actions: Actions,
  panel: Panel,
  log: vscode.OutputChannel,
): vscode.Disposable {
  const pasteInvite = async (): Promise<Note> => {
    const invite = await vscode.window.showInputBox({
      title: "Paste an invite",
      prompt: "A colleague or the relay's operator can give you one.",
      password: true,
      ignoreFocusOut: true,
    });
    if (!invite) return undefined;
    const note = await actions.connect({ connection: { invite } });
    panel.show({ page: "connection" });
    return note;
  };
  const commands: Record<string, () => unknown> = {
    open: () => panel.show(),
    openInbox: () => panel.show({ page: "inbox" }),
    openColleagues: () => panel.show({ page: "colleagues" }),
    openConnection: () => panel.show({ page: "connection" }),
    checkConnection: () => panel.show({ page: "connection", check: true }),
    pasteInvite: () => report(pasteInvite),
    showLog: () => log.show(),
  };
  for (const name of PLAIN) commands[name] = () => report(() => actions[name]({}));
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`${SECTION}.${name}`, run),
  );
  return vscode.Disposable.from(...registered);
}
