// What the panel and the extension say to each other.
import type {
  Check,
  Choice,
  Commands,
  Connection,
  Decision,
  Failure,
  FileRead,
  InviteTerms,
  JsonValue,
  Listing,
  Mode,
  Offboarding,
  Outcome,
  ProfileForm,
  ShareRequest,
} from "./types";

/** The core's commands that the panel may call as they are. None returns a token or an invite. */
export const QUERIES = [
  "status",
  "colleagues",
  "overview",
  "conversation",
  "thread",
  "work_steps",
  "local_sources",
  "mark_read",
  "parse_room",
  "update_offer",
  "profiles",
  "suggest_scope",
  "propose_details",
  "search_colleagues",
  "answers",
  "share_offer",
] as const satisfies (keyof Commands)[];

/** The settings of the Behaviour page, by their names after `talk2copilot.`. */
export type Behaviour = {
  "answering.mode": Mode;
  "answering.model": string;
  "answering.dailyBudget": number;
  "answering.doNotDisturb": boolean;
  "answering.exclude": string[];
  "answering.git": boolean;
  "wait.seconds": number;
  "history.length": number;
  "breaker.limit": number;
  "breaker.windowSeconds": number;
  "files.quotaMib": number;
};

type Nothing = Record<string, never>;
type Request = { request_id: string };
/** Ids and rooms' names are taken as a person types them. */
type Id = { id: string };
type Room = { room: string };
/** A blank password stands for none. */
type Password = { password: string };

export type InboxInputs = {
  reply: Request & { text: string };
  review: Request & { decision: Decision };
  /** `text` tells the model what to change in the draft of that revision. */
  revise: Request & { revision: number; text: string };
  answerWithModel: Request;
  answerInChat: Request;
  continueInChat: Request;
  openFile: Request;
  /** One of the files in the provenance of the reply or draft. */
  openSource: Request & { file: FileRead };
  cancelTransfer: Request;
  openInboxFolder: Nothing;
};

export type ThreadInputs = {
  followUp: Request & { text: string };
  withdraw: Request;
  /** `text` takes the place of the whole answer. */
  correct: Request & { text: string };
  /** Without `to`, the user picks a room mate. */
  refer: Request & { to?: string };
  /** Sends a referred question on. */
  forward: Request;
};

export type AnswerInputs = {
  /** The user has seen the offer, with this title and these rooms. A draft is sent too. */
  share: Required<ShareRequest>;
  unshare: Request;
  /** Has the model draft a shared answer anew. */
  renew: Request;
  askAgain: Request;
  forgetAnswers: { author: string };
};

export type ColleagueInputs = {
  /** Prepares a chat. The user writes the question and sends it. */
  askColleague: Id;
  chooseForColleague: Id & { choice: Choice };
  acceptKey: Id;
};

export type RoomInputs = {
  joinRoom: Room & Password;
  createRoom: Room & Password;
  leaveRoom: Room;
  /** Without terms, the core's own hold. */
  copyInvite: Partial<Room> & { terms?: InviteTerms };
  revokeInvite: { invite_id: string };
  renameRoom: Room & { name: string };
  setRoomPassword: Room & Password;
  removeMember: Room & Id;
  readmitMember: Room & Id;
  handOverRoom: Room & Id;
  dissolveRoom: Room;
};

export type BehaviourInputs = {
  changeSetting: { key: keyof Behaviour; value: JsonValue };
  chooseModel: Nothing;
  toggleDoNotDisturb: Nothing;
  openSettings: Nothing;
  showVisibleFiles: Nothing;
  previewQuestion: Nothing;
  saveTemplate: Nothing;
  resetBreaker: Nothing;
  clearHistory: Nothing;
  exportAuditLog: { all: boolean };
  exportKey: Nothing;
  importKey: Nothing;
  retire: Nothing;
};

export type ConnectionInputs = {
  connect: { connection: Connection };
  moveToTls: Nothing;
  saveProfile: { form: ProfileForm };
  allowBackgroundAnswers: Nothing;
};

export type ProfileInputs = {
  /** Opens a window on another of the user's profiles. */
  openProfile: Id;
  answerHere: Nothing;
  separateProfile: Nothing;
  takeOverProfile: Id;
  setUpAgentsWindow: Nothing;
};

export type AdminInputs = {
  kick: Id;
  ban: Id;
  unban: Id;
  releaseId: Id;
  forgetAdminToken: Nothing;
};

/** What a user can do, from the panel, the palette or a notification, with the input of each. */
export type ActionInputs = InboxInputs &
  ThreadInputs &
  AnswerInputs &
  ColleagueInputs &
  RoomInputs &
  BehaviourInputs &
  ConnectionInputs &
  ProfileInputs &
  AdminInputs;

/** Where a message stood when an action ended. It holds only until the message moves on. */
export type Standing = Pick<Outcome, "request_id" | "state" | "reason"> & { text: string };

/** What to tell the user afterwards, if anything. */
export type Note = string | Standing | undefined;

/** Stands in the place of a request id for the forms that belong to no conversation. */
export const FORMS = "forms";

/** What the user has typed in a conversation or a form, and not sent. No password is kept. */
export type Unsent = {
  profile?: Omit<ProfileForm, "rooms" | "answer_here">;
  newRoom?: string;
  reply?: string;
  /** `reply` began as the model's draft, whose sources it may keep. */
  isEdit?: boolean;
  /** Goes with a decline. */
  note?: string;
  /** What the model is to change. */
  instruction?: string;
  /** The draft for which the instruction was handed in. While that draft stands, it has not worked. */
  instructed?: number;
  correction?: string;
  /** Kept under the first question of its thread, which may grow meanwhile. */
  followUp?: string;
  /** Under which its answer is to be shared. */
  title?: string;
  /** The box that was typed in last, unless it has been closed since. */
  box?: "reply" | "note" | "instruction" | "correction" | "followUp";
};

export type ConnectionCheck = Omit<Check, "step"> & { step: Check["step"] | "model" };

/** What the panel reads through the extension. All but `behaviour` ask the relay. */
export type Readings = {
  behaviour: { input: Nothing; output: Behaviour };
  rooms: { input: Nothing; output: Listing };
  members: { input: Room; output: Listing };
  invites: { input: Nothing; output: Listing };
  people: { input: Nothing; output: Listing };
  devices: { input: Nothing; output: Listing };
  bans: { input: Nothing; output: Listing };
};

/** Everything that the panel may call. */
export type Calls = Pick<Commands, (typeof QUERIES)[number]> &
  Readings & {
    [Name in keyof ActionInputs]: { input: ActionInputs[Name]; output: Note };
  } & {
    checkConnection: { input: Nothing; output: ConnectionCheck[] };
    update: { input: Nothing; output: Note };
  };

export type Page =
  "inbox" | "answers" | "colleagues" | "rooms" | "behaviour" | "connection" | "admin";

export type BanReport = Id & Offboarding;

/** Where to take the user. */
export type Destination = {
  page: Page;
  request_id?: string;
  /** Opens the conversation's reply, draft or correction for typing. */
  write?: boolean;
  /** Opens the box for a reply, with this in it. */
  reply?: string;
  /** Opens the box for the note that goes with a decline. */
  decline?: boolean;
  /** Opens the box that tells the model what to change, with this in it. */
  instruction?: string;
  /** Opens the box for a follow-up, with this in it. */
  followUp?: string;
  /** Opens the form that shares its answer. */
  share?: boolean;
  room?: string;
  /** Opens the form for a new room. */
  create?: boolean;
  /** Runs Check connection. */
  check?: boolean;
  /** Shows what a ban has left to look at. */
  ban?: BanReport;
};

export type FromPanel =
  | { type: "ready" }
  | { type: "used" }
  | { type: "typed"; request_id: string; unsent: Unsent }
  | { type: "call"; id: number; name: string; input: object };

export type ToPanel =
  /** `attended` says whether the user can be looking at the panel. */
  | { type: "changed"; attended: boolean }
  | { type: "unsent"; all: [request_id: string, unsent: Unsent][] }
  | { type: "show"; destination: Destination }
  | { type: "result"; id: number; output?: unknown; failure?: Failure };

/** The one failure to open the core that ends without a reload of this window. */
export const OLDER_RELEASE_RUNNING = "older_release_running";

/** The user said no in a dialog. There is nothing to show, and what they typed stays. */
export const DECLINED: Failure = { code: "declined_in_dialog", message: "" };
