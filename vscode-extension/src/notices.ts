// The core's notices, as notifications. None of them takes the focus.
import * as vscode from "vscode";
import { type Actions, report } from "./actions";
import type { Core } from "./core";
import type { Panel } from "./panel";
import type { Destination, Note } from "./shared/panel";
import { inert } from "./shared/text";
import type { Conversation, Notice } from "./shared/types";

/** VS Code cuts a notification off at 1,000 characters. */
const NOTIFICATION_CHARS = 900;
const EXCERPT_CHARS = 200;

type Buttons = Record<string, () => Promise<Note>>;
type Notification = { message: string; buttons?: Buttons; warning?: boolean };

function excerpt(text: string): string {
  const characters = [...text.slice(0, 4 * EXCERPT_CHARS).replace(/\s+/g, " ")];
  const isCut = characters.length > EXCERPT_CHARS || text.length > 4 * EXCERPT_CHARS;
  return `“${characters.slice(0, EXCERPT_CHARS).join("").trim()}${isCut ? "…" : ""}”`;
}

export class Notices {
  constructor(
    private readonly core: Core,
    private readonly actions: Actions,
    private readonly panel: Panel,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async show(notice: Notice): Promise<void> {
    if (notice.kind === "answered") return this.log.info(notice.message);
    const { message, buttons = {}, warning } = this.#describe(notice);
    const labels = Object.keys(buttons);
    const chosen = await (warning
      ? vscode.window.showWarningMessage(inert(message), ...labels)
      : vscode.window.showInformationMessage(inert(message), ...labels));
    const action = chosen && buttons[chosen];
    if (action) await report(action);
  }

  #describe({ kind, message, conversation }: Notice): Notification {
    if (kind === "draft" && conversation) return this.#draft(message, conversation);
    if (kind === "question" && conversation) return this.#question(message, conversation);
    if (kind === "reply" && conversation) {
      const { request_id, reply } = conversation;
      return {
        message: reply ? `${message} ${excerpt(reply)}` : message,
        buttons: {
          "Continue in chat": () => this.actions.continueInChat({ request_id }),
          Show: this.#opens({ page: "inbox", request_id }),
        },
      };
    }
    if (kind === "file" && conversation) {
      const { request_id } = conversation;
      const buttons = {
        "Continue in chat": () => this.actions.continueInChat({ request_id }),
        Open: () => this.actions.openFile({ request_id }),
        Show: this.#opens({ page: "inbox", request_id }),
      };
      return { message, buttons };
    }
    if (kind === "key_changed") {
      const buttons = { "Show colleagues": this.#opens({ page: "colleagues" }) };
      return { message, buttons, warning: true };
    }
    if (kind === "breaker") {
      const buttons = { "Reset breaker": () => this.actions.resetBreaker({}) };
      return { message, buttons, warning: true };
    }
    return { message, warning: kind !== "waiting" };
  }

  #question(message: string, { request_id, reason, text }: Conversation): Notification {
    const byModel: Buttons =
      reason === "no_consent"
        ? { "Allow background answers": () => this.actions.allowBackgroundAnswers({}) }
        : { "Answer with Copilot": () => this.actions.answerWithModel({ request_id }) };
    return {
      message: `${message} ${excerpt(text)}`,
      buttons: {
        ...byModel,
        "Answer in chat": () => this.actions.answerInChat({ request_id }),
        "Reply myself": this.#opens({ page: "inbox", request_id, write: true }),
        Decline: this.#declines(request_id),
      },
    };
  }

  /** Send is offered only beside the whole of what it sends. */
  #draft(notice: string, { request_id, text, snippet, draft }: Conversation): Notification {
    const head = [notice, draft?.warning ?? []].flat().join(" ");
    const whole = `${head} Question: “${text}” Draft: “${draft?.text}”`;
    const fits = !snippet && inert(whole).length <= NOTIFICATION_CHARS;
    const review = this.#opens({ page: "inbox", request_id });
    const send = async () => {
      // A notification outlives its draft if the model is asked again.
      const now = await this.core.call("conversation", { request_id });
      if (now.draft?.text !== draft?.text) return review();
      return this.actions.review({ request_id, decision: { action: "send" } });
    };
    const first: Buttons = fits ? { Send: send } : { "Review and send": review };
    return {
      message: fits ? whole : `${head} Question: ${excerpt(text)}`,
      buttons: {
        ...first,
        Edit: this.#opens({ page: "inbox", request_id, write: true }),
        Decline: this.#declines(request_id),
      },
    };
  }

  #declines(request_id: string): () => Promise<Note> {
    return () => this.actions.review({ request_id, decision: { action: "decline", note: null } });
  }

  #opens(destination: Destination): () => Promise<Note> {
    return async () => void this.panel.show(destination);
  }
}
