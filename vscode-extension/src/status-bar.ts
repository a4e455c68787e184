import * as vscode from "vscode";
import { type Core, failureOf } from "./core";
import { type Light, lightOf } from "./shared/light";
import { inert } from "./shared/text";
import type { Status } from "./shared/types";

const NAME = "Copilot2Copilot";

type Look = { light: Light; unread: number; lines: string[] };

function lookOf(status: Status): Look {
  const light = lightOf(status);
  const summary = status.link === "connected" ? `${light.label} as ${status.profile.id}.` : "";
  const lines = [
    status.problem?.message ?? (summary || `${light.label}.`),
    ...status.warnings,
    ...(status.unread > 0 ? [`Unread or to review: ${status.unread}.`] : []),
  ];
  return { light, unread: status.unread, lines };
}

function lookOfFailure(error: unknown): Look {
  const light: Light = { icon: "error", label: "Not running", tone: "bad" };
  return { light, unread: 0, lines: [failureOf(error).message] };
}

export function createStatusBar(core: Core): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = NAME;
  item.command = "talk2copilot.open";

  let latest = 0;
  const refresh = async () => {
    const turn = ++latest;
    const { light, unread, lines } = await core.call("status", {}).then(lookOf, lookOfFailure);
    if (turn !== latest) return;
    item.text = `$(${light.icon}) ${NAME}${unread > 0 ? ` $(mail) ${unread}` : ""}`;
    item.tooltip = inert(lines.join("\n"));
    item.accessibilityInformation = { label: `${NAME}: ${inert(lines.join(" "))}`, role: "button" };
    item.backgroundColor =
      light.tone === "bad" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  };
  void refresh();
  return vscode.Disposable.from(item, core.onChanged(refresh));
}
