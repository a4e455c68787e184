// Photographs every page, dark and light, into target/screenshots. `review-dark` is the manual's.
import { writeFileSync } from "node:fs";
import { join as joinPath } from "node:path";
import { World } from "./harness/index.mjs";
import * as user from "./harness/product.mjs";

const PAGING = `import { settings } from "../settings";

/** A larger request is clamped, not refused. */
export const MAX_PAGE_SIZE = 200;

export function pageSize(requested = settings.defaultPageSize): number {
  return Math.min(requested, MAX_PAGE_SIZE);
}
`;
const ANSWER = `The limit is 200 (src/orders/paging.ts:4). A larger pageSize is clamped, not refused (line 7), so this call returns 200 orders and no error.`;
const THEMES = { dark: "Dark Modern", light: "Light Modern" };

function model(messages) {
  const read = { name: "read_file", input: { path: "src/orders/paging.ts" } };
  return messages.some(({ toolResults }) => toolResults[0]) ? ANSWER : { toolCalls: [read] };
}

const world = new World();
try {
  const invite = await (await world.relay()).invite("shop");
  const files = { "src/orders/paging.ts": PAGING };
  const orders = world.repository("order-service", files, { branch: "feature/cursor-paging" });
  const zhang = await world.colleague("zhang");
  const window = await zhang.open(orders, { model });
  const resize = (width, height) => window.page.setViewportSize({ width, height });
  const photograph = async (name) => {
    await user.run(window, "notifications.clearAll");
    for (const [kind, theme] of Object.entries(THEMES)) {
      await user.configure(window, "workbench.colorTheme", theme);
      await window.webview.locator(`body.vscode-${kind}`).waitFor();
      console.log(await window.screenshot(`${name}-${kind}`));
    }
  };
  await window.activated();
  await user.run(window, "workbench.action.closeAuxiliaryBar");
  await user.run(window, "workbench.action.closeSidebar");
  await resize(1100, 900);
  await user.openPage(window, "Connection");
  await photograph("first-run");

  const profile = { name: "Zhang San", role: "Backend developer", scope: "Orders and payments" };
  await user.join(window, invite, { id: "zhang-orders", ...profile });
  await user.allowBackgroundAnswers(window);
  await user.push(window.webview, "Check connection");
  await window.webview.getByRole("list", { name: "Checks" }).waitFor();
  await resize(1100, 1600);
  await photograph("connection");
  await resize(1100, 620);
  await user.openPage(window, "Inbox");
  await photograph("empty-inbox");

  const person = (id, name, role, scope) =>
    user.joinInTerminal(world, invite, { id, name, role, scope });
  const li = await person("li-storefront", "Li Wei", "Frontend developer", "The storefront");
  const ana = await person("ana-billing", "Ana Souza", "Backend developer", "Invoices and tax");
  const wang = await person("wang-platform", "王芳", "Platform engineer", "Gateway and deployment");
  for (const colleague of [li, ana]) colleague.start(["listen"]);
  for (const [colleague, text] of [
    [wang, "Which port does the health check use?"],
    [ana, "Is a refund's amount in cents?"],
  ]) {
    await colleague.sees(await colleague.ask("zhang-orders", text), "awaiting_approval");
    const view = await user.openConversation(window, text);
    await user.push(view, "Send");
    await view.getByText("Your reply is").waitFor();
  }
  const snippet = joinPath(world.folder("snippet"), "orders.ts");
  writeFileSync(snippet, "const page = await orders.list({ customerId, pageSize: 500 });");
  const question = "What is the pageSize limit of OrderService? Is this call all right?";
  await li.result("ask", "zhang-orders", question, `--snippet=${snippet}`, "--wait=0");
  await (await user.openConversation(window, question)).getByText(ANSWER).waitFor();
  await photograph("review");
  await resize(480, 700);
  await photograph("review-narrow");
  await resize(1100, 620);
  const colleagues = await user.openPage(window, "Colleagues");
  await colleagues.getByLabel("Show offline").check();
  await user.push(colleagues.getByRole("listitem").filter({ hasText: "王芳" }).first(), "Disable");
  await photograph("colleagues");
} finally {
  await world.close();
}
