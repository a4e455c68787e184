// What a user can do. The panel, the palette and notifications all come here.
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Chat } from "./chat";
import { type Core, CoreError, failureOf } from "./core";
import { confirm } from "./dialogs";
import { SECTION } from "./environment";
import { openFile, openInboxFolder } from "./files";
import type { Model } from "./model";
import type { ActionInputs, ConnectionCheck, Note } from "./shared/panel";
import { inert } from "./shared/text";
import type { Outcome } from "./shared/types";

export type Actions = {
  [Name in keyof ActionInputs]: (input: ActionInputs[Name]) => Promise<Note>;
};

/** Runs an action that has no place of its own to show how it went. */
export async function report(action: () => Promise<Note>): Promise<void> {
  try {
    const note = await action();
    if (note) void vscode.window.showInformationMessage(inert(note));
  } catch (error) {
    void vscode.window.showErrorMessage(inert(failureOf(error).message));
  }
}

async function quietly(work: PromiseLike<unknown>): Promise<Note> {
  await work;
  return undefined;
}

/** A reply that was refused or is stuck is an outcome too, and must not pass for sent. */
function noteOf({ status, code, message = "" }: Outcome): Note {
  if (status === "error") throw new CoreError({ code: code ?? status, message });
  return status === "queued" ? message : undefined;
}

async function copyInvite(core: Core, named: string | undefined): Promise<Note> {
  const { rooms = [] } = await core.call("request", { operation: { op: "list_rooms" } });
  const joined = rooms.filter((room) => room.joined && (!named || room.name === named));
  const items = joined.map((room) => ({ label: inert(room.name), room }));
  const chosen =
    items.length > 1 ? await vscode.window.showQuickPick(items, { title: "Invite to" }) : items[0];
  if (!chosen && items.length > 1) return undefined;
  const password = chosen?.room.locked
    ? await vscode.window.showInputBox({
        title: "The room's password",
        prompt: "It goes into the invite. Leave it blank to pass it on separately.",
        password: true,
      })
    : null;
  if (password === undefined) return undefined;
  const room = chosen?.room.name ?? named ?? null;
  const { invite, warnings } = await core.call("invite", { room, password });
  await vscode.env.clipboard.writeText(invite);
  const copied = "The invite is copied. It holds the relay's token, so share it privately.";
  return [copied, ...warnings].join(" ");
}

async function exportAuditLog(core: Core): Promise<Note> {
  const file = await vscode.window.showSaveDialog({
    title: "Export the audit log",
    defaultUri: vscode.Uri.joinPath(vscode.Uri.file(homedir()), "copilot2copilot-audit.jsonl"),
    filters: { "JSON Lines": ["jsonl"] },
  });
  if (!file) return undefined;
  const lines = (await core.call("audit_log", {})).map((entry) => `${JSON.stringify(entry)}\n`);
  await vscode.workspace.fs.writeFile(file, Buffer.from(lines.join("")));
  return `The audit log is saved as ${file.fsPath}.`;
}

export async function checkConnection(core: Core, model: Model): Promise<ConnectionCheck[]> {
  const tryModel = async (): Promise<Omit<ConnectionCheck, "step">> => {
    if (model.access === "needs_consent") {
      return { verdict: "not_checked", message: "background answers are not allowed", code: null };
    }
    try {
      return { verdict: "ok", message: `${await model.probe()} responds`, code: null };
    } catch (error) {
      return { verdict: "failed", ...failureOf(error) };
    }
  };
  const [checks, tried] = await Promise.all([core.call("check_connection", {}), tryModel()]);
  return [...checks, { step: "model", ...tried }];
}

export function createActions(core: Core, model: Model, chat: Chat, extensionId: string): Actions {
  return {
    connect: async (input) => (await core.call("connect", input)).warnings.join(" ") || undefined,
    saveProfile: (input) => quietly(core.call("save_profile", input)),
    allowBackgroundAnswers: async () =>
      `Background answers are allowed. The model is ${await model.probe()}.`,
    chooseModel: () => quietly(model.choose()),
    toggleDoNotDisturb: () => {
      const settings = vscode.workspace.getConfiguration(`${SECTION}.answering`);
      return quietly(settings.update("doNotDisturb", !settings.get("doNotDisturb"), true));
    },
    openSettings: () =>
      quietly(
        vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${extensionId}`),
      ),

    joinRoom: ({ room, password }) => {
      const fields = { room, password: password || null, create: false };
      return quietly(core.call("request", { operation: { op: "join_room", ...fields } }));
    },
    createRoom: ({ room, password }) => {
      const fields = { room, password: password || null };
      return quietly(core.call("request", { operation: { op: "create_room", ...fields } }));
    },
    copyInvite: ({ room }) => copyInvite(core, room),

    reply: async (input) => noteOf(await core.call("reply", input)),
    review: async (input) => noteOf(await core.call("review", input)),
    answerWithModel: async (input) => {
      if (model.access !== "ready") await model.probe();
      return quietly(core.call("answer_with_model", input));
    },
    answerInChat: (input) => quietly(core.call("answer_in_chat", input)),
    continueInChat: async (input) =>
      quietly(chat.prepare((await core.call("continue_in_chat", input)).query)),

    openFile: ({ request_id }) => quietly(openFile(core, request_id)),
    openInboxFolder: () => quietly(openInboxFolder(core)),

    saveTemplate: async () => {
      await core.call("save_template", {});
      return "New workspaces will start with this role and scope.";
    },
    resetBreaker: async () => {
      await core.call("reset_breaker", {});
      return "The breaker counts from zero again.";
    },
    clearHistory: async () => {
      const detail = "Open, unread and undelivered ones stay, and so does the audit log.";
      if (!(await confirm("Delete the finished conversations?", "Delete", detail)))
        return undefined;
      const count = await core.call("clear_history", {});
      return count === 1 ? "1 conversation is deleted." : `${count} conversations are deleted.`;
    },
    exportAuditLog: () => exportAuditLog(core),
    retire: async () => {
      const detail =
        "It leaves its rooms and every colleague's list, and questions that wait for it are refused. Its inbox stays.";
      if (!(await confirm("Retire this workspace's profile?", "Retire", detail))) return undefined;
      return ["The profile is retired.", ...(await core.call("retire", {})).warnings].join(" ");
    },
  };
}
