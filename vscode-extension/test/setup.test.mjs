import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { test } from "node:test";
import { until, World } from "./harness/index.mjs";
import {
  configure,
  confirmProfile,
  joinInTerminal,
  openConversation,
  openPage,
  push,
  statusSays,
  tool,
  unguessable,
} from "./harness/product.mjs";
import { startProxy } from "./harness/proxy.mjs";

test("setting up, and what goes wrong on the way", async (t) => {
  const world = new World(t);
  const token = unguessable("token");
  const relay = await world.relay({ TALK2COPILOT_TOKEN: token });
  const workspaceProxy = await startProxy(world);
  const shop = world.repository("shop", {
    ".vscode/settings.json": JSON.stringify({
      "http.proxy": workspaceProxy.url,
      "talk2copilot.answering.dailyBudget": 9999,
    }),
  });
  const zhang = await world.colleague("zhang");
  const window = await zhang.open(shop);
  await window.activated();
  const page = await openPage(window, "Connection");
  let li;

  const connect = async (token) => {
    await page.getByLabel("Address").fill(` ${relay.url}/ `);
    await page.getByLabel("Token", { exact: true }).fill(token);
    await push(page, "Connect");
  };
  /** The status bar and a tool both name the cause and the next step. */
  const says = async (code, pattern) => {
    await statusSays(window, pattern);
    const result = await tool(window, "send_message", { message: "Anyone?" });
    assert.deepEqual([result.status, result.code], ["error", code]);
    assert.match(result.message, pattern);
  };

  await t.test("an incomplete profile", async () => {
    await statusSays(window, /No relay is set\. Paste an invite/);
    await push(page, "Enter address and tokens instead");
    await connect("wrong");
    await says(
      "incomplete_profile",
      /it has no role.*scope\. Fill that in on the .* Connection page/,
    );
  });

  await t.test("a relay that is down", async () => {
    await relay.kill();
    await confirmProfile(window, { id: "zhang" });
    await says("relay_unreachable", /Cannot reach the relay at .* Check that it is running/);
    await relay.start();
  });

  await t.test("a wrong token", async () => {
    await push(page, "Check connection");
    await page.getByRole("list", { name: "Checks" }).getByText("refused the token").waitFor();
    await says("wrong_token", /The relay refused the token\. Ask its operator for a new invite/);
    await window.screenshot("wrong-token");
  });

  await t.test("no room", async () => {
    await push(page, "Use another invite");
    await connect(token);
    await says("no_room", /in no room, so it sees nobody\. Paste an invite that names a room/);
  });

  await t.test("a room is created, and its copied invite lets a colleague in", async () => {
    await page.getByLabel("Room name").fill("Backend");
    await page.getByLabel("Password").fill("open sesame");
    await push(page, "Create room");
    await push(page, "Copy invite");
    await window.quickInput.getByText("The room's password").waitFor();
    await window.input("open sesame");
    await page.getByText("The invite is copied").waitFor();
    const invite = await window.evaluate((vscode) => vscode.env.clipboard.readText());
    li = await joinInTerminal(world, invite, { id: "li" });
    assert.deepEqual(
      (await li.json("colleagues")).colleagues.map(({ id }) => id),
      ["zhang"],
    );

    const panel = await window.webview.locator("html").evaluate((html) => html.outerHTML);
    const settings = readFileSync(joinPath(zhang.userData, "User/settings.json"), "utf8");
    for (const secret of [token, invite])
      assert.ok(!(panel + settings + zhang.log).includes(secret));
  });

  await t.test("an unknown recipient", async () => {
    const result = await tool(window, "send_message", { to: "wang", message: "Hello?" });
    assert.equal(result.code, "unknown_recipient");
    assert.match(result.message, /No colleague is called "wang"\. Name one of these ids.*: li\./);
  });

  await t.test("a room is joined, and left by its checkbox", async () => {
    await li.json("room", "create", "Frontend");
    const members = async () => JSON.stringify(await li.json("room", "members", "Frontend"));
    await page.getByLabel("Room name").fill("frontend");
    await push(page, "Join room");
    await page.getByRole("checkbox", { name: "Frontend" }).uncheck();
    assert.match(await members(), /"zhang"/);
    await push(page, "Save profile");
    await until("zhang to leave", async () => !(await members()).includes('"zhang"'));
  });

  await t.test(
    "the user's http.proxy reaches the core, and the repository's settings do not",
    async () => {
      await page.getByText("0 of 200 model requests").waitFor();
      const proxy = await startProxy(world, { user: "zhang", password: "sesame" });
      const proxyStep = async (text) => {
        await push(page, "Check connection");
        await page
          .getByRole("listitem")
          .filter({ hasText: /^Proxy/ })
          .getByText(text)
          .waitFor();
      };
      await configure(window, "http.proxy", proxy.url);
      await proxyStep("Cannot reach the relay through the proxy");
      await configure(window, "http.proxyAuthorization", `Basic ${btoa("zhang:sesame")}`);
      await proxyStep(new RegExp(`^${proxy.url}$`));
      await statusSays(window, /Online as/);
      await until("the proxy to carry the connection", () => proxy.hasConnectedTo(relay.port));
      await li.sees(await li.ask("zhang", "Through the proxy?"), "held");

      await configure(window, "http.noProxy", ["127.0.0.1"]);
      await proxyStep("none");
      await configure(window, "http.noProxy");
      await proxyStep(proxy.url);
      await configure(window, "http.proxySupport", "off");
      await proxyStep("none");
      assert.ok(!workspaceProxy.hasConnectedTo(relay.port));
    },
  );

  await t.test("history is searched and cleared, and the audit log outlives it", async () => {
    await li.ask("zhang", "分页的上限是多少？");
    const view = await openConversation(window, "Through the proxy?");
    await push(view, "Decline");
    await until("the decline to be delivered", async () => {
      await li.json("inbox");
      return view.getByText("Your reply is delivered").isVisible();
    });
    const inbox = await openPage(window, "Inbox");
    const rows = inbox.getByRole("navigation").getByRole("listitem");
    const listed = (count) => until(`${count} rows`, async () => (await rows.count()) === count);
    await listed(2);
    await inbox.getByRole("searchbox").fill("上限");
    await listed(1);
    assert.match(await rows.innerText(), /分页的上限/);
    await inbox.getByRole("searchbox").fill("");

    await push(await openPage(window, "Connection"), "Clear history");
    await window.dialog("Delete");
    await page.getByText("1 conversation is deleted").waitFor();

    const file = joinPath(zhang.home, "copilot2copilot-audit.jsonl");
    await push(page, "Export audit log");
    await until("the save dialog", async () =>
      (await window.quickInput.locator("input").inputValue()).endsWith(".jsonl"),
    );
    // The dialog ignores Enter while it lists the folder.
    await until("the save dialog to close", async () => {
      if (await window.quickInput.isHidden()) return true;
      await window.page.keyboard.press("Enter");
      return window.quickInput.waitFor({ state: "hidden", timeout: 2000 }).catch(() => false);
    });
    await page.getByText("The audit log is saved").waitFor();
    const entries = readFileSync(file, "utf8").trimEnd().split("\n").map(JSON.parse);
    assert.deepEqual(
      entries.map(({ kind }) => kind),
      ["question", "question", "decline"],
    );
  });

  await t.test("a folderless window goes online with one click, from the template", async () => {
    await push(page, "Save template");
    await page.getByText("New workspaces will start").waitFor();
    const empty = await zhang.open();
    await empty.activated();
    await push(await openPage(empty, "Connection"), "Confirm and go online");
    await statusSays(empty, /Online as/);
    const { colleagues } = await li.json("colleagues");
    assert.deepEqual(
      colleagues.map(({ scope }) => scope),
      ["The shop", "The shop"],
    );
    await empty.close();
  });

  await t.test("retiring asks first", async () => {
    const isListed = async () =>
      (await li.json("colleagues", "--all")).colleagues.some(({ id }) => id === "zhang");
    await push(page, "Retire profile");
    await window.dialog("Cancel");
    assert.ok(await isListed());
    await push(page, "Retire profile");
    await window.dialog("Retire");
    await until("zhang to leave the list", async () => !(await isListed()));
  });
});
