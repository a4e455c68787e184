import { click, press } from "./buttons.mjs";
import { until } from "./processes.mjs";

/** A window's chat, and what the stand-in for Copilot saw of it. */
export class Chat {
  /** Every request that reached the participant, kept up to date while it runs. */
  turns = [];
  /** Models for single prompts, which go before the window's own. */
  scripts = new Map();
  #window;
  #page;

  constructor(window) {
    this.#window = window;
    this.#page = window.page;
  }

  get #input() {
    return this.#page.locator(".interactive-input-editor:visible").first();
  }

  record(turn) {
    const known = this.turns.find(({ id }) => id === turn.id);
    if (known) Object.assign(known, turn);
    else this.turns.push(turn);
  }

  /** Opens chat and replaces its draft, leaving the focus there. */
  async type(text) {
    await this.#window.evaluate((vscode) =>
      vscode.commands.executeCommand("workbench.action.chat.open"),
    );
    // A toast may cover the input, so it gets the focus without a click.
    await this.#input.locator(".native-edit-context, textarea.inputarea").first().focus();
    await this.#page.keyboard.press("ControlOrMeta+A");
    await this.#page.keyboard.insertText(text);
    await until("the draft to show", async () => (await this.draft()) === text);
  }

  async draft() {
    const lines = await this.#input.locator(".view-line").allTextContents();
    return lines.join("").replaceAll("\u00a0", " ");
  }

  /** Types and submits. Returns the turn as soon as it has started. */
  async submit(text) {
    const index = this.turns.length;
    await this.type(text);
    await this.#page.keyboard.press("Enter");
    return until(`chat to take "${text}"`, () => this.turns[index]);
  }

  async finished(turn = this.turns.at(-1)) {
    await until(`chat to finish "${turn.prompt}"`, () => turn.done);
    return turn;
  }

  /** Clicks a button of the waiting tool confirmation, and returns the confirmation's text. */
  confirm(button = "Allow") {
    const has = this.#page.locator(".monaco-button:visible");
    return press(this.#page.locator(".chat-confirmation-widget2", { has }).last(), button);
  }

  /** Switches the chat in the editor area to Autopilot, which approves every tool call. */
  async switchOnAutopilot() {
    await click(this.#page.locator(".part.editor").getByText("Default Approvals"));
    await click(this.#page.locator(".action-widget").getByText(/^Autopilot/));
    await this.#window.dialog("Enable");
    await this.#page
      .locator(".part.editor .chat-secondary-input-toolbar")
      .getByText(/^Autopilot/)
      .waitFor();
  }

  /** Submits a turn whose model makes this one tool call. Returns the turn once it has started. */
  startTool(name, input = {}) {
    const prompt = `Call ${name} (${this.scripts.size + 1})`;
    this.scripts.set(prompt, (messages) =>
      messages.length === 1 ? { toolCalls: [{ name, input }] } : "Done.",
    );
    return this.submit(prompt);
  }

  /** Makes one tool call, clicking `confirm` if it is given. Returns the call with its outcome. */
  async callTool(name, input, { confirm } = {}) {
    const turn = await this.startTool(name, input);
    const confirmation = confirm && (await this.confirm(confirm));
    await this.finished(turn);
    if (turn.error) throw new Error(turn.error);
    return { ...turn.calls[0], confirmation };
  }
}
