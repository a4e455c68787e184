import * as vscode from "vscode";
import { t } from "./shared/l10n";
import { inert } from "./shared/text";

/** About what one line of a notification holds, in any script. */
const LINE_BYTES = 48;

/** Gives the label that was chosen. Without a button, VS Code would show only the first line. */
export async function notify(
  level: "information" | "warning" | "error",
  message: string,
  labels: string[] = [],
): Promise<string | undefined> {
  const show = {
    information: vscode.window.showInformationMessage,
    warning: vscode.window.showWarningMessage,
    error: vscode.window.showErrorMessage,
  }[level];
  const isCut = labels.length === 0 && Buffer.byteLength(message) > LINE_BYTES;
  return show(inert(message), ...(isCut ? [t("OK")] : labels));
}

/** A modal question, which no auto-approval can skip. */
export async function choose(
  message: string,
  actions: string[],
  detail: string,
): Promise<string | undefined> {
  const options = { modal: true, detail: inert(detail) };
  return vscode.window.showWarningMessage(inert(message), options, ...actions);
}

export async function confirm(message: string, action: string, detail = ""): Promise<boolean> {
  return (await choose(message, [action], detail)) === action;
}

/** A dialog does not scroll on every system, so it holds only as much as a small screen shows. */
export function fitsDialog(text: string): boolean {
  return text.length <= 1500 && text.split(/\r\n|[\r\n\u2028\u2029]/).length <= 30;
}
