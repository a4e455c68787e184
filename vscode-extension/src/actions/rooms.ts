import * as vscode from "vscode";
import type { Core } from "../core";
import { confirm } from "../dialogs";
import { t } from "../shared/l10n";
import type { Note, RoomInputs } from "../shared/panel";
import { inert } from "../shared/text";
import { type ActionsFor, operate } from "./action";

/** Asks only if there is a choice. An invite to no room admits to the relay alone. */
async function roomToInviteTo(core: Core): Promise<string | null> {
  const { rooms = [] } = await core.call("request", { operation: { op: "list_rooms" } });
  const items = rooms
    .filter(({ joined }) => joined)
    .map(({ name }) => ({ label: inert(name), name }));
  if (items.length < 2) return items[0]?.name ?? null;
  const chosen = await vscode.window.showQuickPick(items, { title: t("Invite to which room?") });
  if (!chosen) throw new vscode.CancellationError();
  return chosen.name;
}

async function copyInvite(core: Core, input: RoomInputs["copyInvite"]): Promise<Note> {
  const [room, terms] = [input.room ?? (await roomToInviteTo(core)), input.terms ?? null];
  const { invite, message, warnings } = await core.call("invite", { room, terms });
  await vscode.env.clipboard.writeText(invite);
  return [t("Copied to the clipboard."), message, ...warnings].join(" ");
}

export function roomActions(core: Core): ActionsFor<RoomInputs> {
  const parseRoom = (typed: string) => core.call("parse_room", { typed });
  const parseId = (typed: string) => core.call("parse_id", { typed });
  return {
    joinRoom: async ({ room: typed, password }) => {
      const room = await parseRoom(typed);
      const done = t("You have joined “{0}”.", room);
      return operate(core, { op: "join_room", room, password, create: false }, { done });
    },
    createRoom: async ({ room: typed, password }) => {
      const room = await parseRoom(typed);
      const done = (await core.call("status", {})).why_no_invites
        ? t("“{0}” is created.", room)
        : t("“{0}” is created. Copy an invite to let colleagues in.", room);
      return operate(core, { op: "create_room", room, password }, { done });
    },
    leaveRoom: ({ room }) => {
      const ask = {
        question: t("Leave “{0}”?", room),
        detail: t("This workspace stops seeing those who share no other room with it."),
        button: t("Leave"),
      };
      const done = t("You have left “{0}”.", room);
      return operate(core, { op: "leave_room", room }, { ask, done });
    },
    copyInvite: (input) => copyInvite(core, input),
    revokeInvite: ({ invite_id: id }) => {
      const ask = {
        question: t("Revoke the invite {0}?", id),
        detail: t("It admits nobody from then on. Whoever has used it stays in."),
        button: t("Revoke"),
      };
      const done = t("The invite {0} is revoked.", id);
      return operate(core, { op: "revoke_invite", id }, { ask, done });
    },

    renameRoom: async ({ room, name: typed }) => {
      const name = await parseRoom(typed);
      const done = t("The room is now called “{0}”.", name);
      return operate(core, { op: "rename_room", room, name }, { done });
    },
    setRoomPassword: ({ room, password }) => {
      const operation = { op: "set_password", room, password } as const;
      if (password.trim()) {
        return operate(core, operation, {
          done: t(
            "The password is set. Members stay in, and their open invites to the room are void.",
          ),
        });
      }
      const ask = {
        question: t("Clear the password of “{0}”?", room),
        detail: t(
          "Anyone on this relay can then join the room. Members' open invites to it become void.",
        ),
        button: t("Clear password"),
      };
      return operate(core, operation, { ask, done: t("The password is cleared.") });
    },
    removeMember: async ({ room, id: typed }) => {
      const id = await parseId(typed);
      const question = t("Remove {0} from “{1}”?", id, room);
      const detail = t("All their workspaces leave the room, and cannot rejoin until readmitted.");
      if (!(await confirm(question, t("Remove"), detail))) throw new vscode.CancellationError();
      const { warnings } = await core.call("remove_member", { room, id });
      return [t("{0} is removed.", id), ...warnings].join(" ");
    },
    readmitMember: async ({ room, id: typed }) => {
      const id = await parseId(typed);
      const done = t("{0} may join again.", id);
      return operate(core, { op: "readmit_member", room, id }, { done });
    },
    handOverRoom: async ({ room, id: typed }) => {
      const id = await parseId(typed);
      const ask = {
        question: t("Make {0} the owner of “{1}”?", id, room),
        detail: t("Only they or an admin can hand it back."),
        button: t("Hand over"),
      };
      const done = t("{0} now owns the room.", id);
      return operate(core, { op: "hand_over_room", room, id }, { ask, done });
    },
    dissolveRoom: ({ room }) => {
      const ask = {
        question: t("Dissolve “{0}”?", room),
        detail: t("The room is deleted for all its members. This cannot be undone."),
        button: t("Dissolve"),
      };
      const done = t("“{0}” is dissolved.", room);
      return operate(core, { op: "dissolve_room", room }, { ask, done });
    },
  };
}
