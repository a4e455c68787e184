// What the user has typed is never lost, and nothing else is sent in its place.
import assert from "node:assert/strict";
import { until } from "../harness/index.mjs";
import { openConversation, push, run } from "../harness/product.mjs";
import { asksFirst, turnTo } from "./steps.mjs";

export async function typing(step, { shop, window, li }) {
  const panelTabs = () =>
    window.evaluate(
      ({ window: { tabGroups } }) =>
        tabGroups.all.flatMap(({ tabs }) => tabs).filter(({ label }) => label === "Copilot2Copilot")
          .length,
    );

  await step("an edit outlives its notification's Send, the panel and the window", async () => {
    // A question that comes within a second of the last would share its notification.
    await window.page.waitForTimeout(1500);
    window.model = () => "On Monday.";
    const request_id = await li.ask("zhang", "When is the freeze?");
    await window.notification("When is the freeze?");
    const view = await openConversation(window, "When is the freeze?");
    await push(view, "Edit");
    const box = view.getByLabel("Your reply");
    await box.fill("On Tuesday.");
    await run(window, "workbench.action.closeAllEditors");
    assert.match(await window.notification("When is the freeze?", "Send"), /to Li Wei \(li\)/);
    assert.equal(await box.inputValue(), "On Tuesday.");
    await li.sees(request_id, "awaiting_approval");

    // The panel is in a background tab, where VS Code does not bring it back by itself.
    await box.fill("On Wednesday.");
    await window.evaluate(
      async (vscode, path) => void (await vscode.window.showTextDocument(vscode.Uri.file(path))),
      `${shop.path}/lib/retry.ts`,
    );
    // In a browser VS Code stores its tabs every five seconds. A reload may cut its last store short.
    await window.page.waitForTimeout(7000);
    await window.reload();
    await window.activated();
    await until("the panel's tab to be back", async () => (await panelTabs()) === 1);
    await openConversation(window, "When is the freeze?");
    assert.equal(await box.inputValue(), "On Wednesday.");
    assert.equal(await panelTabs(), 1);
    await run(window, "workbench.action.closeOtherEditors");
    await push(view, "Send");
    assert.equal((await li.sees(request_id, "answered")).reply, "On Wednesday.");
  });

  await step("the user's own words go alone, and a late draft does not move them", async () => {
    let mayDraft = false;
    window.model = async (messages) => {
      await until("the test to have typed", () => mayDraft);
      if (messages.some(({ toolResults }) => toolResults[0])) return "Three (lib/retry.ts:1-2).";
      return { toolCalls: [{ name: "read_file", input: { path: "lib/retry.ts" } }] };
    };
    const request_id = await li.ask("zhang", "Who is faster?");
    const view = await openConversation(window, "Who is faster?");
    await push(view, "Reply myself");
    const box = view.getByLabel("Your reply");
    await box.fill("I am. See lib/retry.ts:1-2.");
    const place = await box.boundingBox();
    mayDraft = true;
    await view.getByRole("region", { name: "Quotes" }).waitFor();
    assert.deepEqual(await box.boundingBox(), place);
    await push(view, "Send");
    const { provenance } = await li.sees(request_id, "answered");
    assert.deepEqual([provenance.by, provenance.files], ["person", []]);
  });

  await step("a decline takes a note, and is called a decline", async () => {
    window.model = () => "It is in the vault.";
    const request_id = await li.ask("zhang", "Where is the key?");
    await window.notification("Where is the key?", "Decline");
    const view = window.webview.getByRole("region", { name: "Conversation" });
    await view.getByLabel("A note for the asker").fill("Ask security.");
    await li.sees(request_id, "awaiting_approval");
    await push(view, "Decline");
    assert.equal((await li.sees(request_id, "declined")).reply, "Ask security.");
    await view.getByText("You have declined, and they have been told.").waitFor();

    const page = await turnTo(window, "Inbox");
    for (const query of [await view.getByTitle("Request id").innerText(), "key where"]) {
      await page.getByRole("searchbox").fill("no such words");
      await page.getByText("Nothing matches").waitFor();
      await page.getByRole("searchbox").fill(query);
      await page.locator(".row", { hasText: "Where is the key?" }).waitFor();
      assert.equal(await page.locator(".row").count(), 1);
    }
    await page.getByRole("searchbox").fill("");
  });

  await step("half-filled forms outlive the panel, but for a password", async () => {
    const rooms = await turnTo(window, "Rooms");
    await push(rooms, "New room");
    await rooms.getByLabel("Room name").fill("Half a na");
    await rooms.getByLabel("Password").fill("open sesame");
    const page = await turnTo(window, "Connection");
    await push(page, "Edit profile");
    await page.getByLabel("Topics").fill("paging, half a to");
    await page.getByLabel("Role").fill("Half a ro");
    await run(window, "workbench.action.closeAllEditors");
    await window.command("Copilot2Copilot: Open Panel");

    await turnTo(window, "Connection");
    assert.equal(await page.getByLabel("Role").inputValue(), "Half a ro");
    assert.equal(await page.getByLabel("Topics").inputValue(), "paging, half a to");
    await push(page, "Cancel");
    await push(page, "Edit profile");
    assert.notEqual(await page.getByLabel("Role").inputValue(), "Half a ro");
    await push(page, "Cancel");
    await push(await turnTo(window, "Rooms"), "New room");
    assert.equal(await rooms.getByLabel("Room name").inputValue(), "Half a na");
    assert.equal(await rooms.getByLabel("Password").inputValue(), "");
    await rooms.getByLabel("Room name").fill("");
    await push(rooms, "Cancel");
  });

  await step("the profile form refuses spaces, and asks before it leaves a room", async () => {
    await li.json("room", "create", "Design");
    await window.command("Copilot2Copilot: Join a Room...");
    await window.pick("Design");
    const isIn = async () =>
      (await li.json("room", "members", "Design")).members.some(({ id }) => id === "zhang");
    await until("zhang to be in", isIn);
    const page = await turnTo(window, "Connection");
    await push(page, "Edit profile");
    await page.getByLabel("Role").fill("  ");
    await page.getByRole("alert").getByText("Spaces alone are not enough").waitFor();
    await page.getByLabel("Role").fill("Developer");
    await page.getByRole("checkbox", { name: "Design" }).uncheck();
    const asked = await asksFirst(
      window,
      page,
      ["Save profile", "Leave"],
      async () => !(await isIn()),
    );
    assert.match(asked, /Leave “Design”\?/);
  });
}
