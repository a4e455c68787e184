// The dialog before a send. A text that is too long for it opens in an editor.
import * as vscode from "vscode";
import { confirm, fitsDialog } from "../dialogs";
import { showReadOnly } from "../read-only";
import { t } from "../shared/l10n";
import { excerpt, inert, whollyVisible } from "../shared/text";

export type Send = {
  title: string;
  action: string;
  /** Says who gets it, and is never cut. */
  heading: string;
  body: string;
};

export async function confirmSend(
  { title, action, heading, body: sent }: Send,
  token?: vscode.CancellationToken,
): Promise<boolean> {
  const body = whollyVisible(sent);
  const text = `${heading}\n\n${body}`;
  if (fitsDialog(text)) return confirm(title, action, text);
  const advice = t(
    "This is only the start of {0} characters. Show All opens the whole text, and this question returns when you close it.",
    text.length,
  );
  const options = { modal: true, detail: inert(`${heading}\n\n${excerpt(body)}\n\n${advice}`) };
  const showAll = t("Show All");
  // The first button is the one that Enter presses.
  for (
    let buttons = [showAll, action];
    !token?.isCancellationRequested;
    buttons = [action, showAll]
  ) {
    const chosen = await vscode.window.showWarningMessage(inert(title), options, ...buttons);
    if (chosen !== showAll) return chosen === action;
    const { closed } = await showReadOnly(t("Close this to go on"), text, token);
    await closed;
  }
  return false;
}
