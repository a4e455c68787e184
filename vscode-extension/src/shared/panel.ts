// What the panel and the extension say to each other.
import type { Check, Commands, Connection, Decision, Failure, ProfileForm } from "./types";

/** The core's commands that the panel may call as they are. None returns a token or an invite. */
export const QUERIES = [
  "status",
  "colleagues",
  "conversations",
  "conversation",
  "mark_read",
  "choose",
  "accept_key",
] as const satisfies (keyof Commands)[];

type Nothing = Record<string, never>;
type Request = { request_id: string };
export type Room = { room: string; password: string };

/** What a user can do, from the panel, the palette or a notification, with the input of each. */
export type ActionInputs = {
  connect: { connection: Connection };
  saveProfile: { form: ProfileForm };
  allowBackgroundAnswers: Nothing;
  chooseModel: Nothing;
  toggleDoNotDisturb: Nothing;
  openSettings: Nothing;
  joinRoom: Room;
  createRoom: Room;
  copyInvite: { room?: string };
  reply: Request & { text: string };
  review: Request & { decision: Decision };
  answerWithModel: Request;
  answerInChat: Request;
  continueInChat: Request;
  openFile: Request;
  openInboxFolder: Nothing;
  saveTemplate: Nothing;
  resetBreaker: Nothing;
  clearHistory: Nothing;
  exportAuditLog: Nothing;
  retire: Nothing;
};

/** What to tell the user afterwards, if anything. */
export type Note = string | undefined;

export type ConnectionCheck = Omit<Check, "step"> & { step: Check["step"] | "model" };

/** Everything that the panel may call. */
export type Calls = Pick<Commands, (typeof QUERIES)[number]> & {
  [Name in keyof ActionInputs]: { input: ActionInputs[Name]; output: Note };
} & { checkConnection: { input: Nothing; output: ConnectionCheck[] } };

export type Page = "inbox" | "colleagues" | "connection";

/** Where to take the user. `write` opens the conversation's reply or draft for typing. */
export type Destination = { page: Page; request_id?: string; write?: boolean; check?: boolean };

export type FromPanel =
  { type: "ready" } | { type: "call"; id: number; name: string; input: object };

export type ToPanel =
  /** `attended` says whether the user can be looking at the panel. */
  | { type: "changed"; attended: boolean }
  | { type: "show"; destination: Destination }
  | { type: "result"; id: number; output?: unknown; failure?: Failure };
