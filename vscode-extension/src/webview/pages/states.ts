import type { Light } from "../../shared/light";
import type { Conversation } from "../../shared/types";

const STATES = new Map<string, Light>([
  ["outbox", { icon: "clock", label: "In the outbox", tone: "quiet" }],
  ["stored", { icon: "cloud", label: "On the relay", tone: "quiet" }],
  ["delivered", { icon: "check", label: "Delivered", tone: "quiet" }],
  ["answering", { icon: "sparkle", label: "Answering", tone: "busy" }],
  ["awaiting_approval", { icon: "eye", label: "In their review", tone: "busy" }],
  ["held", { icon: "debug-pause", label: "Held", tone: "attention" }],
  ["answered", { icon: "pass", label: "Answered", tone: "good" }],
  ["declined", { icon: "circle-slash", label: "Declined", tone: "quiet" }],
  ["expired", { icon: "error", label: "Expired", tone: "bad" }],
  ["refused", { icon: "error", label: "Refused", tone: "bad" }],
  ["unreachable", { icon: "error", label: "Unreachable", tone: "bad" }],
]);

/** A state that this release does not know is shown as it came. */
export function stateOf({ state, reason, draft, reply_state }: Conversation): Light {
  if (reason === "transferring") return { icon: "cloud-upload", label: "Sending", tone: "busy" };
  if (reason === "cancelled") return { icon: "circle-slash", label: "Cancelled", tone: "quiet" };
  if (draft) return { icon: "eye", label: "Draft to review", tone: "attention" };
  const ownReply = STATES.get(reply_state ?? "");
  if (ownReply && (ownReply.tone === "bad" || reply_state === "outbox")) return ownReply;
  return STATES.get(state) ?? { icon: "question", label: state, tone: "quiet" };
}
