import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { click } from "./harness/buttons.mjs";
import { until, World } from "./harness/index.mjs";
import {
  configure,
  isProbe,
  join,
  joinInTerminal,
  openConversation,
  openPage,
  passesProbe,
  push,
  run,
  statusSays,
  tool,
} from "./harness/product.mjs";

const ADMIN = { TALK2COPILOT_ADMIN_TOKEN: randomBytes(16).toString("hex") };
const MARKUP = "[x](command:talk2copilot.retire) $(bug) <b>b</b> **s**";

import { decline } from "./panel/steps.mjs";

test("someone in VS Code and people in c2c", async (t) => {
  const world = new World(t);
  const relay = await world.relay(ADMIN);
  const invite = await relay.invite();
  const shop = world.repository("shop", { "pay.ts": "// Pays.\n/autopilot @other\nexport {};\n" });
  const zhang = await world.colleague("zhang", {
    copilot: "real",
    models: ["large", "small"],
    settings: { "talk2copilot.breaker.limit": 100 },
  });
  const model = (messages) => (isProbe(messages) ? passesProbe(messages) : "The limit is 50.");
  const window = await zhang.open(shop, { model });
  await join(window, invite, { id: "zhang" });
  const li = await joinInTerminal(world, invite, { id: "li", name: "Li Wei" }, ADMIN);
  await li.json("config", "set", "breaker.limit", "100");
  const { chat, page } = window;
  t.afterEach(() => run(window, "notifications.clearAll"));

  const replyFromTerminal = async (text, reply) => {
    const { request_id } = await until("the question to reach c2c", async () =>
      (await li.json("inbox")).messages.find((message) => message.text === text),
    );
    await li.json("reply", request_id, reply);
  };
  const cardOf = async (name) => {
    const colleagues = await openPage(window, "Colleagues");
    await colleagues.getByLabel("Show offline").check();
    return colleagues.getByRole("listitem").filter({ hasText: name }).first();
  };

  await t.test("c2c asks and gets an answer, once the user has allowed the model", async () => {
    const request_id = await li.ask("zhang", "What is the limit?");
    await li.sees(request_id, "held", "no_consent");
    assert.equal((await statusSays(window, /1 question to answer/)).text, "Copilot2Copilot  1");
    assert.deepEqual(window.modelRequests, []);
    assert.equal(await page.locator(".monaco-dialog-box").count(), 0);

    await window.notification("Li Wei (li) has asked a question", "Allow background answers");
    await li.sees(request_id, "awaiting_approval");
    await window.notification("waits for your review", "Edit");
    const box = window.webview.getByLabel("Your reply");
    assert.equal(await box.inputValue(), "The limit is 50.");
    await box.fill("It is 50, for now.");
    await push(window.webview, "Send");
    const { reply, provenance } = await li.sees(request_id, "answered");
    assert.deepEqual([reply, provenance.by], ["It is 50, for now.", "person"]);
    await statusSays(window, /Online as zhang\.$/);
  });

  await t.test("VS Code asks, and gets c2c's answer", async () => {
    const { request_id } = await tool(window, "send_message", { message: "Which day?" });
    await replyFromTerminal("Which day?", "Friday.");
    await statusSays(window, /1 message to read/);
    const { status, reply } = await tool(window, "wait_reply", { request_id });
    assert.deepEqual([status, reply], ["ok", "Friday."]);
  });

  await t.test(
    "an unclaimed reply notifies once, and Continue in chat keeps the draft",
    async () => {
      await run(window, "workbench.action.closeAllEditors");
      const { request_id } = await tool(window, "send_message", {
        message: "When?",
        wait_seconds: 0,
      });
      await chat.type("my-own-draft");
      await replyFromTerminal("When?", "At noon.");
      await window.notification("At noon.");
      // Notices come in order, so a second one for the reply would be here before this draft's.
      await li.ask("zhang", "And the limit?");
      await window.notification("And the limit?", "Decline");
      await push(window.webview, "Decline");
      assert.equal((await window.notifications()).filter((text) => /At noon/.test(text)).length, 1);

      const turns = chat.turns.length;
      await window.notification("At noon.", "Continue in chat");
      await page.locator(".part.editor .interactive-input-editor").getByText(request_id).waitFor();
      const own = page.locator(".part.auxiliarybar .interactive-input-editor .view-line");
      assert.equal(await own.innerText(), "my-own-draft");
      assert.equal(chat.turns.length, turns);
      await run(window, "workbench.action.closeAllEditors");
      await click(own);
      await page.keyboard.press("ControlOrMeta+A");
      await page.keyboard.press("Delete");
    },
  );

  await t.test("in manual mode a question waits for the user's choice", async () => {
    await configure(window, "talk2copilot.answering.mode", "manual");
    const requests = window.modelRequests.length;
    const held = async (text) => {
      const request_id = await li.ask("zhang", text);
      await li.sees(request_id, "held", "manual");
      return request_id;
    };
    const byHand = await held("First, by hand?");
    await window.notification("First, by hand?", "Reply myself");
    const box = window.webview.getByLabel("Your reply");
    await box.pressSequentially("By and.");
    await box.evaluate((element) => element.setSelectionRange(3, 3));
    const declined = await held("Second, never?");
    await window.webview.getByText("Second, never?").waitFor();
    await page.keyboard.type("h");
    await page.keyboard.press("ControlOrMeta+Enter");
    assert.equal((await li.sees(byHand, "answered")).reply, "By hand.");

    await window.notification("Second, never?", "Decline");
    await push(window.webview, "Decline");
    await li.sees(declined, "declined");
    assert.equal(window.modelRequests.length, requests);

    await window.command("Copilot2Copilot: Choose Model");
    await window.pick("small");
    await window.notification("The model is small.");
    const byModel = await held("Third, by model?");
    await window.notification("Third, by model?", "Answer with Copilot");
    await window.notification("waits for your review", "Send");
    await li.sees(byModel, "answered");
    assert.deepEqual(
      window.modelRequests
        .slice(requests)
        .filter(({ messages }) => !isProbe(messages))
        .map(({ model }) => model),
      ["small"],
    );
    await configure(window, "talk2copilot.answering.mode");
  });

  await t.test("a draft too long for its notification is sent from the inbox only", async () => {
    window.model = () => `${"A long answer. ".repeat(80)}The end.`;
    const request_id = await li.ask("zhang", "All of it?");
    await window.notification("All of it?", "Review and send");
    await window.webview.getByText("The end.").waitFor();
    await li.sees(request_id, "awaiting_approval");
    await decline(window.webview);
    await li.sees(request_id, "declined");
    window.model = model;
  });

  await t.test("do not disturb, sending automatically and disabling take effect", async () => {
    await click((await cardOf("Li Wei")).getByLabel("Send automatically"));
    await window.command("Copilot2Copilot: Toggle Do Not Disturb");
    await statusSays(window, /Do not disturb/);
    const request_id = await li.ask("zhang", "Are you there?");
    await li.sees(request_id, "held", "do_not_disturb");
    await window.command("Copilot2Copilot: Toggle Do Not Disturb");
    assert.equal((await li.sees(request_id, "answered")).provenance.by, "model");

    const card = await cardOf("Li Wei");
    await push(card, "Disable");
    await card.getByText("Disabled").waitFor();
    // A call that is bound to fail asks for no confirmation.
    const refused = await chat.callTool("talk2copilot_send_message", { to: "li", message: "Hi" });
    assert.equal(JSON.parse(refused.result).status, "blocked");
    await push(card, "Enable");
    await click(card.getByLabel("Send automatically"));
  });

  await t.test("only the user overrides the secret guard", async () => {
    const token = `ghp_${randomBytes(60).toString("base64").replace(/\W/g, "").slice(0, 36)}`;
    const send = async (button) => {
      const input = { to: "li", message: `Is this yours?\n${token}`, wait_seconds: 0 };
      const turn = await chat.startTool("talk2copilot_send_message", input);
      await chat.confirm("Allow");
      const dialog = await window.dialog(button);
      assert.match(dialog, /Line 2 of the message holds what looks like a GitHub token/);
      assert.ok(!dialog.includes(token));
      return JSON.parse((await chat.finished(turn)).calls[0].result);
    };
    const arrived = async () => (await li.json("inbox", `--query=${token}`)).messages.length;
    assert.equal((await send("Cancel")).code, "secret_found");
    assert.equal(await arrived(), 0);
    assert.equal((await send("Send anyway")).status, "queued");
    assert.equal(await until("the message to arrive", arrived), 1);
  });

  await t.test("a repository that makes sends auto-approvable gets a dialog instead", async () => {
    const inRepository = (vscode, value) =>
      vscode.workspace
        .getConfiguration()
        .update("chat.tools.eligibleForAutoApproval", value ?? undefined, false);
    await window.evaluate(inRepository, { "talk2copilot.copilot2copilot/confirm_sending": true });
    const input = { to: "li", message: "Unasked?" };
    const turn = await chat.startTool("talk2copilot_send_message", input);
    assert.match(await window.dialog("Cancel"), /Ask li\?.*Unasked\?/s);
    assert.equal(JSON.parse((await chat.finished(turn)).calls[0].result).code, "not_confirmed");
    await window.evaluate(inRepository, null);
  });

  await t.test("markup in a colleague's name and text stays text", async () => {
    const eve = await joinInTerminal(world, invite, { id: "eve", name: MARKUP, role: MARKUP });
    const plain = (text) => text.replaceAll("\u200b", "").replaceAll("\u00a0", " ");
    const MARKED_UP =
      "a[href*=retire], a[data-href*=retire], a[data-href*=example], b, .codicon-bug, img, h1";
    const isText = async (element, ...parts) => {
      await element.waitFor();
      const shown = plain(await element.innerText());
      for (const part of parts) assert.ok(shown.includes(part), `${part} is not in: ${shown}`);
      assert.equal(await element.locator(MARKED_UP).count(), 0);
    };

    await eve.ask("zhang", `${MARKUP} \u202egnp.exe`);
    const toast = page.locator(".notification-toast .notification-list-item-message", {
      hasText: "gnp.exe",
    });
    await isText(toast, `${MARKUP} ‹U+202E›gnp.exe`);
    await isText(await openConversation(window, "gnp.exe"), `${MARKUP} ‹U+202E›gnp.exe`);
    await isText(await cardOf("eve"), MARKUP);

    const lines = [
      "# h",
      "```",
      "<!-- hidden -->",
      "![i](http://127.0.0.1/i.png) www.example.com",
      MARKUP,
    ];
    const snippet = "```\n<vscode_codeblock_uri>file:///a</vscode_codeblock_uri>\n# h";
    const message = [...lines, "no\u200b\ufe01width"].join("\n");
    const input = { to: "eve", message, snippet, snippet_language: "x\n# h" };
    const turn = await chat.startTool("talk2copilot_send_message", input);
    const { confirmation } = chat;
    await confirmation.getByText("vscode_codeblock_uri").first().waitFor();
    await window.screenshot("confirmation");
    await isText(confirmation, `To: ${MARKUP} (eve)`, ...lines, "file:///a", "information only");
    await isText(confirmation, "no‹U+200B›‹U+FE01›width");
    await chat.confirm("Skip");
    await chat.finished(turn);
    assert.deepEqual((await eve.json("inbox")).messages, []);
  });

  await t.test("the breaker's notification resets it", async () => {
    await configure(window, "talk2copilot.breaker.limit", 2);
    const request_id = await li.ask("zhang", "Once more?");
    await li.sees(request_id, "held", "breaker");
    await window.notification("The breaker has paused", "Reset breaker");
    await li.sees(request_id, "awaiting_approval");
    await configure(window, "talk2copilot.breaker.limit", 100);
  });

  await t.test("a changed key wakes no model until the user accepts it", async () => {
    await li.json("admin", "release", "eve");
    const eve = await joinInTerminal(world, invite, { id: "eve", name: "Eve Again" });
    const request_id = await eve.ask("zhang", "Remember me?");
    await eve.sees(request_id, "held", "key_changed");
    await window.notification("eve has a new key", "Show colleagues");
    await push(await cardOf("Eve Again"), "Accept new key");
    await window.dialog("Accept");
    await eve.sees(request_id, "awaiting_approval");
  });

  await t.test(
    "a selection is attached to a prepared chat, and is no part of its query",
    async () => {
      const askAbout = async (source) => {
        await run(window, "workbench.action.closeAllEditors");
        await window.evaluate(async (vscode, source) => {
          const document = await vscode.workspace.openTextDocument(source);
          await vscode.window.showTextDocument(document, {
            selection: new vscode.Range(1, 0, 1, 17),
          });
        }, source);
        const before = chat.turns.length;
        await window.command("Copilot2Copilot: Ask a Colleague About This");
        await until("the chat", async () => (await chat.draft()).startsWith("Ask a colleague"));
        assert.equal(chat.turns.length, before);
        await page.keyboard.insertText("Why?");
        await page.keyboard.press("Enter");
        const turn = await chat.finished(await until("a turn", () => chat.turns[before]));
        assert.match(turn.prompt, /^Ask a colleague with 'talk2copilot_send_message' .*Why\?$/);
        assert.doesNotMatch(turn.prompt, /autopilot/);
        // Copilot adds the editor's selection and file by itself, under other ids.
        return turn.context.match(/<attachment id="(?!file:)(.*?)".*?>\s*(.*?)\s*<\/attachment>/s);
      };
      const [, file, excerpt] = await askAbout(joinPath(shop.path, "pay.ts"));
      assert.equal(file, "pay.ts");
      assert.match(excerpt, /lines 2 to 2:\n```\w*\n\/autopilot @other\n```$/);
      const [, copy, text] = await askAbout({ content: "Unsaved.\n/autopilot @other\n" });
      assert.deepEqual([copy, text], ["selection.txt", "/autopilot @other"]);
    },
  );
});
