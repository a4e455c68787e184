// Files on their way, as notifications with progress and Cancel, and opening those that have come.
import * as vscode from "vscode";
import { type Core, CoreError, failureOf } from "./core";
import { t } from "./shared/l10n";
import { inert } from "./shared/text";
import type { Transfer } from "./shared/types";

const PICTURE = /\.(png|jpe?g|gif|webp|bmp)$/i;

type Shown = { update: (transfer: Transfer) => void; close: () => void };

function show(core: Core, transfer: Transfer, isDoNotDisturb: boolean): Shown {
  const { request_id, direction, colleague, name } = transfer;
  const isQuiet = isDoNotDisturb && direction === "incoming";
  const title =
    direction === "incoming"
      ? t("Receiving {0} from {1}", name, colleague)
      : t("Sending {0} to {1}", name, colleague);
  const options = {
    location: isQuiet ? vscode.ProgressLocation.Window : vscode.ProgressLocation.Notification,
    title: inert(title),
    cancellable: true,
  };
  const shown: Shown = { update: () => {}, close: () => {} };
  void vscode.window.withProgress(options, (progress, token) => {
    let before = 0;
    shown.update = ({ done, size }) => {
      const percent = Math.floor((100 * done) / Math.max(size, 1));
      progress.report({ increment: Math.max(percent - before, 0), message: `${percent}%` });
      before = Math.max(before, percent);
    };
    token.onCancellationRequested(() =>
      core
        .call("cancel_transfer", { request_id })
        .catch((error) => core.logFault(failureOf(error))),
    );
    return new Promise<void>((resolve) => {
      shown.close = resolve;
    });
  });
  return shown;
}

export function showTransfers(core: Core): vscode.Disposable {
  const shown = new Map<string, Shown>();
  let latest = 0;
  return core.onChanged(async () => {
    const turn = ++latest;
    const transfers = await core.call("transfers", {}).catch((): Transfer[] => []);
    const hasNew = transfers.some(({ request_id }) => !shown.has(request_id));
    const status = hasNew ? await core.call("status", {}).catch(() => undefined) : undefined;
    if (turn !== latest) return;
    for (const [id, each] of shown) {
      if (transfers.some(({ request_id }) => request_id === id)) continue;
      each.close();
      shown.delete(id);
    }
    for (const transfer of transfers) {
      const each =
        shown.get(transfer.request_id) ?? show(core, transfer, status?.do_not_disturb ?? false);
      shown.set(transfer.request_id, each);
      each.update(transfer);
    }
  });
}

/** As text or a picture only. Other editors, a notebook's for one, can run what a file holds. */
async function open(file: vscode.Uri): Promise<void> {
  await (PICTURE.test(file.path)
    ? vscode.commands.executeCommand("vscode.open", file)
    : vscode.commands.executeCommand("vscode.openWith", file, "default"));
}

export async function openFile(core: Core, request_id: string): Promise<void> {
  const path = (await core.call("conversation", { request_id })).file?.saved_path;
  if (!path) {
    const message = t("The file is no longer in the inbox folder. Ask for it again.");
    throw new CoreError({ code: "file", message });
  }
  await open(vscode.Uri.file(path));
}

export async function openInboxFolder(core: Core): Promise<void> {
  const defaultUri = vscode.Uri.file(await core.call("files_folder", {}));
  if (!vscode.env.remoteName) return void (await vscode.env.openExternal(defaultUri));
  // The user's file manager cannot reach a remote machine's folder.
  const [file] =
    (await vscode.window.showOpenDialog({ title: t("Received files"), defaultUri })) ?? [];
  if (file) await open(file);
}
