// Shows the user each send, once: in chat where it is known to ask them, and otherwise in a dialog.
//
// A tool has to request chat's confirmation before it can know which harness is calling, and the
// Copilot harness skips it in a worktree and under Assisted permissions. So the tools request none,
// and in a Local chat they call a tool of their own that does.
import * as vscode from "vscode";
import { keywordsAsText } from "../shared/keywords";
import { t } from "../shared/l10n";
import { inert, markdownCode, markdownQuote, markdownText, whollyVisible } from "../shared/text";
import type { Confirmation } from "../shared/types";
import { confirmSend, type Send } from "./send-dialog";

export const CONFIRM_TOOL = "talk2copilot_confirm";
/** With these, a repository's own settings can make chat approve by itself. */
const LOOSENING = ["chat.tools.eligibleForAutoApproval", "chat.permissions.default"];

type Ticket = { ticket: string };
type Question = { shown: Confirmation; isAgreed: boolean };

const addressee = ({ route, recipient }: Confirmation): string =>
  route?.repository ?? `${recipient.name} (${recipient.id})`;

function asMarkdown(shown: Confirmation): string {
  const { context, rule } = shown;
  const [text, snippet, snippet_language] = [
    whollyVisible(shown.text),
    whollyVisible(shown.snippet ?? ""),
    whollyVisible(shown.snippet_language ?? ""),
  ];
  const keywords = shown.keywords?.map(whollyVisible);
  const language = snippet_language ? ` (${markdownText(snippet_language)})` : "";
  const name = markdownText(addressee(shown));
  return [
    // Chat shows only the first lines at once, so these say that there is more.
    `**${t("To:")}** ${snippet ? t("{0}, with a snippet", name) : name}`,
    ...(context ? [markdownText(context)] : []),
    markdownQuote(text),
    ...keywordsAsText(keywords).map(markdownText),
    ...(snippet ? [`**${t("Snippet")}**${language}`, markdownCode(snippet, snippet_language)] : []),
    markdownText(rule),
  ].join("\n\n");
}

function asSend(shown: Confirmation, action: string): Send {
  const { title, context, text, keywords, snippet, rule } = shown;
  const heading = [`${t("To:")} ${addressee(shown)}`, context ?? []].flat().join("\n\n");
  const body = [text, keywordsAsText(keywords), snippet ?? [], rule].flat().join("\n\n");
  return { title, action, heading, body };
}

function repositoryLoosensApproval(): boolean {
  const settings = vscode.workspace.getConfiguration();
  return LOOSENING.some((key) => settings.inspect(key)?.workspaceValue !== undefined);
}

export class Confirmations implements vscode.LanguageModelTool<Ticket> {
  readonly #open = new Map<string, Question>();

  /** `localChat` is the token of the Local chat that is calling, if one is. */
  async ask(
    shown: Confirmation,
    action: string,
    localChat: vscode.ChatParticipantToolToken | undefined,
    token: vscode.CancellationToken,
  ): Promise<boolean> {
    if (!localChat || shown.insist || repositoryLoosensApproval()) {
      return confirmSend(asSend(shown, action), token);
    }
    const [ticket, question] = [crypto.randomUUID(), { shown, isAgreed: false }];
    this.#open.set(ticket, question);
    try {
      const options = { input: { ticket }, toolInvocationToken: localChat };
      await vscode.lm.invokeTool(CONFIRM_TOOL, options, token);
      return question.isAgreed;
    } finally {
      this.#open.delete(ticket);
    }
  }

  prepareInvocation({
    input,
  }: vscode.LanguageModelToolInvocationPrepareOptions<Ticket>): vscode.PreparedToolInvocation {
    const { shown } = this.#question(input);
    const message = new vscode.MarkdownString(asMarkdown(shown));
    return {
      invocationMessage: t("Your confirmation"),
      confirmationMessages: { title: inert(shown.title), message },
    };
  }

  /** Chat comes here only after a yes. */
  invoke({
    input,
  }: vscode.LanguageModelToolInvocationOptions<Ticket>): vscode.LanguageModelToolResult {
    this.#question(input).isAgreed = true;
    return new vscode.LanguageModelToolResult([]);
  }

  #question({ ticket }: Ticket): Question {
    const question = this.#open.get(ticket);
    if (!question) throw new Error("Only Copilot2Copilot itself calls this tool.");
    return question;
  }
}
