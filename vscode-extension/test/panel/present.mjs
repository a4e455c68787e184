// What the panel says follows the present state.
import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../harness/index.mjs";
import { invoke, joinInTerminal, openConversation, push, run } from "../harness/product.mjs";
import { openRoom, rowWith, turnTo } from "./steps.mjs";

const LONG_ID = "a".repeat(60);
const gone = (locator) => locator.waitFor({ state: "detached" });

/** Starts and ends with the window as an admin. */
export async function present(step, { world, relay, window, li }) {
  await step(
    "what was said while the relay or the asker was away goes when they are back",
    async () => {
      window.model = () => "Soon.";
      const request_id = await li.ask("zhang", "Are you back?");
      await li.sees(request_id, "awaiting_approval");
      await openRoom(window, "team");
      const admin = await turnTo(window, "Admin");
      await relay.kill();
      await admin.getByRole("heading", { name: "Not connected" }).waitFor();
      const colleagues = await turnTo(window, "Colleagues");
      await colleagues.getByText("cannot tell who is online").waitFor();
      await rowWith(colleagues, "Li Wei").waitFor();
      assert.doesNotMatch(await colleagues.innerText(), /Nobody is online|Offline|0 online/);
      const rooms = await turnTo(window, "Rooms");
      await push(rooms, "New room");
      await rooms.getByLabel("Room name").fill("Never");
      await push(rooms, "Create room");
      await rooms.locator(".feedback").getByText("Cannot reach the relay").waitFor();
      const connection = await turnTo(window, "Connection");
      await push(connection, "Try again now");
      await connection.getByRole("img", { name: "Failed" }).first().waitFor();
      const view = await openConversation(window, "Are you back?");
      await push(view, "Send");
      await view.locator(".feedback").getByText("Cannot reach the relay").waitFor();

      await relay.start();
      await invoke(window, "list_colleagues");
      await window.webview.locator(".me .good").waitFor();
      await gone(window.webview.getByText("Cannot reach the relay"));
      assert.equal(await connection.locator(".checks").count(), 0);
      await li.sees(request_id, "answered");

      const second = await li.ask("zhang", "And are you?");
      await li.sees(second, "awaiting_approval");
      const other = await openConversation(window, "And are you?");
      await push(other, "Send");
      await other.getByText("li is offline").waitFor();
      await li.sees(second, "answered");
      await other.getByText("Your reply is delivered.").waitFor();
      await gone(other.getByText("li is offline"));
    },
  );

  await step("a room mate's coming shows, and a removal is told to both sides", async () => {
    const page = await turnTo(window, "Rooms");
    await page.getByLabel("Room name").fill("Guild");
    await push(page, "Create room");
    await page.getByRole("heading", { name: "Guild" }).waitFor();
    // While li is online, joining changes nothing but the room.
    const listener = li.start(["listen"]);
    await listener.printed(/Online as/);
    await openRoom(window, "Guild");
    await rowWith(page.getByRole("region", { name: "Members" }), "张三").waitFor();
    await li.json("room", "join", "Guild");
    await push(rowWith(page.getByRole("region", { name: "Members" }), "Li Wei"), "Remove");
    await window.dialog("Remove");
    await page.getByText("li is removed. li can still reach you through: team.").waitFor();
    await until("li to be told", () =>
      (listener.stdout + listener.stderr).includes('no longer in the room "Guild"'),
    );
    await listener.stop();
  });

  await step("a deleted file is called deleted, and does not open", async () => {
    const path = join(world.folder("trace"), "trace.log");
    writeFileSync(path, "started\n");
    await li.json("send-file", "zhang", path);
    const view = await openConversation(window, "trace.log");
    rmSync(await view.locator(".attachment small").innerText());
    // The panel may see the deletion by itself, and take the button away first.
    const clicks = await view
      .getByRole("button", { name: "Open", exact: true })
      .evaluateAll((buttons) => buttons.map((button) => button.click()).length);
    if (clicks) await view.getByRole("alert").getByText("no longer in the inbox folder").waitFor();
    await view.getByText("The file has been deleted or moved").waitFor();
    assert.equal(await view.getByRole("button", { name: /^Open|Continue/ }).count(), 0);
  });

  await step("the longest id stays within its card, and Kick leaves out this device", async () => {
    const long = await joinInTerminal(world, await relay.invite(), { id: LONG_ID });
    const listener = long.start(["listen"]);
    const card = rowWith(await turnTo(window, "Colleagues"), LONG_ID);
    await card.getByText("Online").waitFor();
    assert.ok(await card.evaluate((each) => each.scrollWidth <= each.clientWidth));
    await window.command("Copilot2Copilot: Kick a Device...");
    await window.quickInput.getByText(LONG_ID).waitFor();
    assert.doesNotMatch(await window.quickInput.innerText(), /zhang/);
    await run(window, "workbench.action.closeQuickOpen");
    await listener.stop();
  });
}
