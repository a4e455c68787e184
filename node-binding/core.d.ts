// Generated from the core. `UPDATE_GENERATED=1 cargo test -p talk2copilot-core` writes it anew.

export type Commands = {
  configure: { input: { environment: Environment }, output: null },
  status: { input: Record<string, never>, output: Status },
  connect: { input: { connection: Connection }, output: Warnings },
  save_profile: { input: { form: ProfileForm }, output: null },
  /** What the README or the manifest says of the project. */
  suggest_scope: { input: Record<string, never>, output: string | null },
  /** Repository and topics to show the user, and then to pass to `save_profile`. */
  propose_details: { input: { afresh: boolean }, output: OwnDetails },
  /** Gives this folder a profile of its own. The host then opens the core anew. */
  separate_profile: { input: Record<string, never>, output: null },
  /** Brings that profile to this folder. The host then opens the core anew. */
  take_over_profile: { input: { id: string }, output: null },
  /** All of the person's on this machine that have been set up. */
  profiles: { input: Record<string, never>, output: Array<ProfileSummary> },
  /** Waits until the profile is connected and in its rooms. */
  joined: { input: Record<string, never>, output: null },
  check_connection: { input: Record<string, never>, output: Array<Check> },
  save_template: { input: Record<string, never>, output: null },
  /** Changes from `ws://` to `wss://`, and keeps everything else. */
  move_to_tls: { input: Record<string, never>, output: Warnings },
  /** Without terms, it admits one person for seven days. */
  invite: { input: { room: RoomName | null, terms: InviteTerms | null }, output: InviteLine },
  remove_member: { input: { room: RoomName, id: ProfileId }, output: Warnings },
  ban: { input: { id: ProfileId }, output: Offboarding },
  /** A room's or an admin's operation. */
  request: { input: { operation: Operation }, output: Listing },
  parse_id: { input: { typed: string }, output: ProfileId },
  parse_room: { input: { typed: string }, output: RoomName },
  /** Fails if the setting cannot take that value. */
  check_setting: { input: { key: string, value: JsonValue }, output: null },
  retire: { input: Record<string, never>, output: Warnings },
  export_key: { input: { passphrase: Secret }, output: string },
  import_key: { input: { key: string, passphrase: Secret }, output: Warnings },
  /** Whom to name while a call runs. */
  counterpart: { input: { tool: Tool, input: JsonValue }, output: Recipient | null },
  /** Runs a tool that sends nothing. A send waits for `settle`, and with `may_not_ask` for `c2c review` too. */
  propose: { input: { tool: Tool, input: JsonValue, naming: Naming, may_not_ask: boolean }, output: Proposal },
  /** The user's answer to a proposal, with the same `input`. The result goes to the model as it is. */
  settle: { input: { request_id: string, revision: number, agreed: boolean, input: JsonValue, naming: Naming }, output: JsonValue },
  /** What a summary of a conversation has to keep. */
  open_requests: { input: { naming: Naming }, output: string | null },
  /** Everyone, offline and disabled ones too. */
  colleagues: { input: Record<string, never>, output: Array<Colleague> },
  /** Those who match, the most likely to know first. */
  search_colleagues: { input: { about: string }, output: Array<RankedColleague> },
  choose: { input: { id: string, choice: Choice }, output: Colleague },
  /** Asks the user through the host. */
  accept_key: { input: { id: string }, output: boolean },
  conversations: { input: { query: string | null, limit: number }, output: Array<Conversation> },
  overview: { input: { request: OverviewRequest }, output: Overview },
  /** Those files of the answer's provenance that exist here. */
  local_sources: { input: { request_id: string }, output: Array<LocalSource> },
  conversation: { input: { request_id: string }, output: Conversation },
  mark_read: { input: { request_ids: Array<RequestId> }, output: null },
  /** The question and all that share its thread, oldest first. */
  thread: { input: { request_id: string }, output: Array<Conversation> },
  /** A reply that the user has written. */
  reply: { input: { request_id: string, text: string }, output: Outcome },
  /** The same, in place of the reply that has left. */
  correct: { input: { request_id: string, text: string }, output: Outcome },
  /** A follow-up that the user has written. It does not wait for the answer. */
  follow_up: { input: { request_id: string, text: string }, output: Outcome },
  withdraw: { input: { request_id: string }, output: Outcome },
  /** Sends a referred question on. It does not wait for the answer. */
  forward: { input: { request_id: string }, output: Outcome },
  review: { input: { request_id: string, decision: Decision }, output: Outcome },
  /** Has the model change that draft as `text` says, and returns at once. Meanwhile the draft has `revising` set. A notice of the kind `draft` follows, also if the model fails. */
  revise: { input: { request_id: string, revision: number, text: string }, output: null },
  /** The first request that a model would be sent for a question. No model is asked. */
  preview: { input: { request: PreviewRequest }, output: Preview },
  /** What a model may see of the workspace, or of a file or folder in it, and what hides the rest. */
  visible: { input: { path: string | null }, output: VisibleFiles },
  answer_with_model: { input: { request_id: string }, output: null },
  answer_in_chat: { input: { request_id: string }, output: null },
  work_steps: { input: { request_id: string }, output: Array<WorkStep> },
  /** Those that have no reply yet, oldest first. */
  open_questions: { input: Record<string, never>, output: Array<RequestId> },
  /** Gives the model's name if it can call a tool and use the result. */
  probe_model: { input: Record<string, never>, output: string },
  /** The text to put into the chat's input without sending it. */
  continue_in_chat: { input: { request_id: string, inbox_tool: string }, output: string },
  /** Searches or lists the kept answers that are here already. */
  answers: { input: { request: AnswersRequest }, output: FoundAnswers },
  /** All that `share` would share, to show the user first. */
  share_offer: { input: { request_id: string }, output: ShareOffer },
  share: { input: { request: ShareRequest }, output: Sharing },
  unshare: { input: { request_id: string }, output: Sharing },
  /** Gives the conversation in which the new draft of a shared answer is made and reviewed. */
  renew: { input: { request_id: string }, output: RequestId },
  /** It does not wait for the answer. */
  ask_again: { input: { request_id: string }, output: Outcome },
  /** Removes the answers of a former room mate, and says how many they were. */
  forget_answers: { input: { author: string }, output: number },
  transfers: { input: Record<string, never>, output: Array<Transfer> },
  cancel_transfer: { input: { request_id: string }, output: null },
  files_folder: { input: Record<string, never>, output: string },
  reset_breaker: { input: Record<string, never>, output: null },
  clear_history: { input: Record<string, never>, output: number },
  audit_log: { input: { request: AuditRequest }, output: Array<AuditEntry> },
  update_offer: { input: Record<string, never>, output: UpdateOffer | null },
  /** Downloads and checks the relay's package, for the host to install. */
  fetch_update: { input: { key: string, platform: string }, output: Update },
};

export type Action = "follow_up" | "withdraw" | "correct" | "forward" | "share" | "unshare" | "ask_again";

/**
 * Every text but `explanation` may be a colleague's.
 */
export type Answer = {
/**
 * Of a colleague's shared answer, an id of its own. Of any other, that of its question.
 */
request_id: RequestId, source: AnswerSource,
/**
 * Of one that is not shared, the start of its question.
 */
title: string, reply: string, reply_snippet?: string, reply_snippet_language?: string, author: ProfileId, author_name: string, provenance: Provenance | null, answered_at: string, freshness: Freshness,
/**
 * When its author last checked the cited lines.
 */
checked_at: string | null,
/**
 * What `freshness` means for it, as a sentence.
 */
explanation: string,
/**
 * The rooms that the user shares it with.
 */
rooms?: Array<RoomName>,
/**
 * The conversation in which its new draft is being made or reviewed.
 */
renewal?: RequestId,
/**
 * What the user may do with it now.
 */
actions?: Array<AnswerAction>,
/**
 * It was cut. A search for its `request_id` gives it whole.
 */
truncated?: boolean, };

export type AnswerAction = "share" | "unshare" | "renew" | "ask_again" | "forget";

export type AnswerSource = "shared" | "mine" | "received" | "given";

/**
 * How a workspace answers someone whom its user has made no choice about.
 */
export type Answers = "automatically" | "after_review" | "by_hand";

export type AnswersRequest = {
/**
 * Without one, the shared answers are listed, newest first. An answer's id finds that answer.
 */
query: string,
/**
 * Only those that this workspace shares. In a list, the changed ones then come first.
 */
mine_only?: boolean, limit: number, };

/**
 * One line of the audit log.
 */
export type AuditEntry = { time: string, direction: Direction, kind: EntryKind, colleague: ProfileId, person: KeyCode,
/**
 * The id of this side's workspace, as it is now.
 */
workspace?: ProfileId,
/**
 * The same in both sides' logs.
 */
exchange_id: string | null, request_id: RequestId | null,
/**
 * Of text and snippet, or of the file, in bytes.
 */
size: number, file: FileFacts | null, files_read: Array<FileRead>, model: string | null,
/**
 * Who stands behind what left.
 */
by: Author | null,
/**
 * The user's name, if they approved or wrote it.
 */
approved_by: string | null,
/**
 * What the secret guard had found, if the user sent it anyway.
 */
guard_override: string | null,
/**
 * The rooms that an answer is shared with.
 */
rooms?: Array<RoomName>, };

export type AuditRequest = {
/**
 * Every workspace, in any host, and not only this one.
 */
all: boolean,
/**
 * A date, a time, or a span back from now such as `7d`.
 */
since: string | null, };

export type Author = "model" | "approved" | "person" | string;

export type Availability = "available" | "away" | "do_not_disturb" | string;

/**
 * A person who is kept out of the relay or of one room, under the id that they had then.
 */
export type Ban = { id: ProfileId,
/**
 * None while no key has used the id.
 */
person: KeyCode | null, };

export type Check = { step: Step, verdict: Verdict,
/**
 * What was found or, for the step that failed, the cause and the cure.
 */
message: string, code: string | null, };

export type Choice = "disable" | "enable" | "trust" | "untrust";

/**
 * Lines that the model was shown.
 */
export type Citation = { path: string, start_line: number, end_line: number,
/**
 * Those lines from `start_line` on, without their numbers. Of a long range it holds the first.
 */
quote?: string,
/**
 * Set if the lines are from this commit, and not from the file as it was for the answer.
 */
commit?: string, };

/**
 * One workspace of a colleague. Name, role and scope are their own words.
 */
export type Colleague = { id: ProfileId, name: string,
/**
 * The key code, which all of a person's workspaces share.
 */
person: KeyCode, role: string, scope: string, online: boolean, availability: Availability, last_seen: string,
/**
 * Their key is not the one that was pinned, and the user has yet to accept it.
 */
key_changed: boolean, disabled: boolean, send_automatically: boolean,
/**
 * Such as `acme/orders`.
 */
repository?: string, answers?: Answers,
/**
 * The most important come first.
 */
topics?: Array<string>, };

/**
 * The host shows all of it, as text.
 */
export type Confirmation = { request_id: RequestId, revision: number,
/**
 * One line that names the recipient.
 */
title: string,
/**
 * Of a question to a repository, the first who may get it.
 */
recipient: Recipient,
/**
 * Who may get a question to a repository. The host has to show all of them.
 */
route: RouteView | null,
/**
 * The same as a sentence, which question this follows up on, or that it replaces a shared
 * answer. It holds only ids and the names of rooms.
 */
context: string | null, rule: string,
/**
 * All that would leave and the rule, as one text that is safe to show in a terminal.
 */
details: string,
/**
 * The host has to ask in a way that no automatic approval skips. That holds for every file,
 * and for every reply where `chat` mode or a policy demands it.
 */
insist: boolean, text: string, snippet: string | null, snippet_language: string | null,
/**
 * Of a question: what its asker expects to find in the code. None of them holds a space.
 */
keywords?: Array<string>, };

/**
 * An invite, or address and tokens. What is left out stays as it is; a blank token is removed.
 */
export type Connection = { invite?: Secret,
/**
 * Takes the place of the invite's.
 */
address?: string,
/**
 * Counts only if the invite has none.
 */
token?: Secret, admin_token?: Secret, };

/**
 * A question with whatever has followed it. Texts are exactly as they were sent.
 */
export type Conversation = { request_id: RequestId, direction: Direction,
/**
 * Who asked.
 */
from: ProfileId | null,
/**
 * Who was asked. Of a question to a repository, who has answered or has it now.
 */
to: ProfileId | null, route?: RouteView,
/**
 * The earlier question that this one follows up on.
 */
follows?: RequestId,
/**
 * The id under which a referred question has been sent on.
 */
forwarded_as?: RequestId,
/**
 * The colleague's name, whichever of the two they are.
 */
name: string, person: KeyCode, time: string, text: string, snippet: string | null, snippet_language: string | null,
/**
 * What the asker expects to find in the code.
 */
keywords?: Array<string>,
/**
 * With a file, `text` is its note.
 */
file?: FileView, unread: boolean, replied: boolean,
/**
 * `text` is a colleague's reply to a question that another copy of this profile has asked.
 */
stray_reply?: boolean,
/**
 * Nobody has asked it: the user wants a new draft of a shared answer. `text` is that answer's
 * title and `snippet` its old words. A reply takes their place.
 */
renewal?: boolean,
/**
 * The rooms that the user shares its answer with.
 */
shared_with?: Array<RoomName>,
/**
 * It is a colleague's question, and the user may reply to it now.
 */
can_reply?: boolean,
/**
 * What else the user may do with it now.
 */
actions?: Array<Action>,
/**
 * It is a colleague's question that the model is answering, or takes up in its turn.
 */
in_work?: boolean, state: State, reason: string | null,
/**
 * The state and its reason as a sentence.
 */
explanation: string,
/**
 * Replies that do not count, oldest first. Never shown to a model.
 */
other_replies?: Array<OtherReply>,
/**
 * Where our own reply is.
 */
reply_state?: State,
/**
 * Never shown to a model.
 */
draft?: DraftView,
/**
 * The texts were cut. Asking for the one `request_id` gives them whole.
 */
truncated?: boolean, reply?: string, reply_snippet?: string, reply_snippet_language?: string, provenance?: Provenance,
/**
 * In RFC 3339. Of a reply that does not say when it was sent, it is when it came.
 */
answered_at?: string,
/**
 * Whether the lines that it cites are still as they were. A decline has none.
 */
freshness?: Freshness,
/**
 * When its author last checked that, in RFC 3339.
 */
checked_at?: string,
/**
 * It replaces an earlier reply.
 */
corrected?: boolean,
/**
 * With a decline: who might know.
 */
referred_to?: ProfileId, };

/**
 * `revision` is that of the draft which the user was shown. Only `c2c` may leave it out, since it
 * notes what it has printed.
 */
export type Decision = { "action": "send", revision: number, } | { "action": "edit", revision: number, text: string, } | { "action": "decline", note: string | null, } | { "action": "refer", to: string, note: string | null, };

/**
 * What is left out stays as it is in `proposed`, or without that as it was confirmed before.
 */
export type DetailsForm = {
/**
 * A proposal that the user has been shown.
 */
proposed?: OwnDetails,
/**
 * A name or a remote's URL. A blank one leaves the repository out.
 */
repository?: string, says_answers?: boolean,
/**
 * Separated by commas or line breaks. A blank text leaves the topics out.
 */
topics?: string,
/**
 * Topics to take out, separated in the same way.
 */
without_topics?: string, };

export type Device = { id: ProfileId, version: string, rooms: number, };

export type Direction = "incoming" | "outgoing";

/**
 * An answer that waits for review.
 */
export type DraftView = {
/**
 * An approval names it, so that a draft which has replaced this one cannot leave unseen.
 */
revision: number, text: string, provenance: Provenance | null, model: string | null,
/**
 * What the reviewer should know: that a revision has failed, the secret guard's finding, that a
 * citation is unverified, or that it rests on no file.
 */
warning: string | null,
/**
 * The user's instruction, while the model has yet to make the next revision from it.
 */
revising?: string,
/**
 * The draft cites nothing, and this room mate's card fits the question. The asker is not told.
 */
might_know?: ProfileId, };

export type EntryKind = "question" | "file" | "reply" | "decline" | "correction" | "withdrawal" | "draft" | "rejected" | "breaker_stop" | "breaker_warning" | "key_accepted" | "share" | "unshare";

/**
 * What only the host knows. It hands over a new one whenever any of it changes.
 */
export type Environment = { folders: Array<string>,
/**
 * Whether the user trusts those folders. If not, no model reads them.
 */
trusted: boolean,
/**
 * Whether the user has been away from the window.
 */
idle: boolean, model: ModelAccess,
/**
 * How many questions the model may answer at once. Without it one, since a host may keep a
 * single conversation. A host whose `complete` calls are independent should say 4.
 */
jobs?: number,
/**
 * The host's own settings. Without them, those of `c2c config` apply.
 */
settings: Record<string, unknown> | null,
/**
 * The host's proxy, which takes the place of the environment's. It may hold a password.
 */
proxy: Secret | null,
/**
 * The whole value of a `Proxy-Authorization` header.
 */
proxy_authorization: Secret | null,
/**
 * Hosts to reach without that proxy, in the form of `NO_PROXY`.
 */
no_proxy: Array<string>, };

export type Event = { "event": "changed" } | { "event": "notice" } & Notice | { "event": "fault" } & Failure;

/**
 * An error as data.
 */
export type Failure = { code: string, message: string, };

export type FileFacts = { name: string, size: number,
/**
 * Of the whole file, as lower-case hex.
 */
sha256: string, };

export type FileRead = { path: string, start_line: number, end_line: number, };

export type FileView = {
/**
 * Where a received file is.
 */
saved_path: string | null, name: string, size: number,
/**
 * Of the whole file, as lower-case hex.
 */
sha256: string, };

export type FoundAnswers = { answers: Array<Answer>,
/**
 * Whether a higher limit would give more.
 */
more: boolean, };

/**
 * Whether the lines that an answer cites are still as they were.
 */
export type Freshness = "current" | "unknown" | "changed";

export type HiddenPath = {
/**
 * A folder stands for all that is in it, and ends in a slash.
 */
path: string,
/**
 * The rule in words, as a heading for all that it hides.
 */
explanation: string,
/**
 * `file`, `exclude`, `secret_name`, `built_in`, `link`, `unreadable` or `host`.
 */
rule: string,
/**
 * The file of rules that `pattern` stands in.
 */
file: string | null, pattern: string | null, };

/**
 * What the core asks of such a host. Each variant says what the answer is.
 */
export type HostRequest = { "request": "confirm" } & Prompt | { "request": "complete" } & ModelRequest | { "request": "input_tokens" } | { "request": "excludes", file: string, } | { "request": "unsaved_files" } | { "request": "read_secret", name: string, } | { "request": "write_secret", name: string, value: string, };

export type InviteLine = {
/**
 * Admits whoever has it, so it goes to the clipboard or the terminal and nowhere else.
 */
invite: string,
/**
 * What it is listed and revoked by.
 */
id: string,
/**
 * Whom it admits, and for how long.
 */
message: string, warnings: Array<string>, };

/**
 * How many people an invite admits, and for how long.
 */
export type InviteTerms = { uses: number, days: number, };

export type Inviters = "members" | "admins";

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * 120 bits that name a key, in groups that two people can read to each other.
 */
export type KeyCode = string;

export type LinkState = "offline" | "connecting" | "connected" | "trouble";

/**
 * The result of an operation. Most leave it empty.
 */
export type Listing = { rooms?: Array<RoomSummary>, members?: Array<Member>, removed?: Array<Ban>, devices?: Array<Device>, bans?: Array<Ban>, people?: Array<Person>, invites?: Array<OpenInvite>, };

export type LocalSource = {
/**
 * As the provenance spells it.
 */
path: string, local_path: string, };

export type Member = { id: ProfileId, name: string, person: KeyCode, online: boolean, owner: boolean, };

export type Mode = "background" | "chat" | "manual";

export type ModelAccess = "none" | "needs_consent" | "unavailable" | "ready";

/**
 * Shaped by what the answerer does next.
 */
export type ModelError = { "error": "no_consent" } | { "error": "no_model" } | { "error": "failed", cause: string, } | { "error": "rejected", cause: string, } | { "error": "too_long", input_tokens: number | null, } | { "error": "quota_spent", cause: string, };

export type ModelReply = { text: string, calls: Array<ToolCall>,
/**
 * The model's name, for the audit log.
 */
model: string,
/**
 * The provider's own message, for one that wants it back whole in later rounds.
 */
original?: JsonValue, };

export type ModelRequest = {
/**
 * The system prompt.
 */
instructions: string, turns: Array<Turn>,
/**
 * The only tools that the model may be given.
 */
tools: Array<ToolSpec>,
/**
 * The core stops waiting after this, so the host should cancel by then.
 */
timeout_seconds: number,
/**
 * No request follows this one, whatever its reply.
 */
is_last: boolean,
/**
 * The user has asked for this request, so the host may ask them for their consent.
 */
is_probe: boolean, };

export type Naming = "ids" | "references";

/**
 * A look at the inbox ends only `news`. The rest stays until it is answered, sent or declined.
 */
export type NeedsMe = { total: number,
/**
 * Colleagues' questions that no model is going to answer as things stand.
 */
questions: number,
/**
 * The model's answers that wait for review.
 */
drafts: number,
/**
 * What the user's own agent wants to send, and waits for `c2c review`.
 */
unsent: number,
/**
 * Answers, files and failures that nobody has read.
 */
news: number,
/**
 * All of that as a sentence, unless there is nothing.
 */
summary: string | null, };

export type Notice = { kind: NoticeKind,
/**
 * Holds nothing from a colleague but their id, and the names of files and rooms. For an editor
 * it holds their own name too.
 */
message: string, conversation: Conversation | null, };

export type NoticeKind = "question" | "answering" | "draft" | "answered" | "reply" | "correction" | "answer_changed" | "stray_reply" | "file" | "undelivered" | "unreadable" | "breaker" | "key_changed" | "room_lost" | "waiting" | "id_online" | "all_hidden";

/**
 * What is left to look at after a ban.
 */
export type Offboarding = {
/**
 * Those whom the banned person let in, and who are still in.
 */
invited: Array<Person>, warnings: Array<string>, };

export type OfferedRoom = { name: RoomName, is_chosen: boolean, };

/**
 * An invite that can still be used.
 */
export type OpenInvite = { id: string, room: RoomName | null,
/**
 * None for the operator.
 */
by: ProfileId | null, uses_left: number,
/**
 * Seconds since 1970.
 */
expires: number, };

/**
 * What a host opens its profile with.
 */
export type Opening = {
/**
 * An editor's own folder for the profiles that it makes. Any other host has none, and goes by
 * `C2C_HOME` and the settings of `c2c`.
 */
storage: string | null,
/**
 * For an editor, the URI of its window's folder or workspace file. For any other host a folder,
 * whose checkout takes the place of the environment's folders.
 */
workspace: string,
/**
 * The editor's window is on a single folder, and so shares the profile of its repository.
 */
is_one_folder?: boolean, environment: Environment,
/**
 * An editor's display language. Messages for its user then point to the panel, not to `c2c`.
 */
language?: string, };

export type Operation = { "op": "list_rooms" } | { "op": "create_room", room: RoomName, password: Secret | null, } | { "op": "join_room", room: RoomName, password: Secret | null, create: boolean, } | { "op": "leave_room", room: RoomName, } | { "op": "list_members", room: RoomName, } | { "op": "list_invites" } | { "op": "revoke_invite", id: string, } | { "op": "rename_room", room: RoomName, name: RoomName, } | { "op": "set_password", room: RoomName, password: Secret | null, } | { "op": "remove_member", room: RoomName, id: ProfileId, } | { "op": "readmit_member", room: RoomName, id: ProfileId, } | { "op": "hand_over_room", room: RoomName, id: ProfileId, } | { "op": "dissolve_room", room: RoomName, } | { "op": "retire", id: ProfileId, } | { "op": "list_devices" } | { "op": "list_people" } | { "op": "kick", id: ProfileId, } | { "op": "ban", id: ProfileId, } | { "op": "unban", id: ProfileId, } | { "op": "list_bans" } | { "op": "release", id: ProfileId, };

/**
 * One that a correction has replaced, or one from another recipient of a question to a repository.
 */
export type OtherReply = {
/**
 * Which of the two it is, and whose, as a heading.
 */
explanation: string, reply?: string, reply_snippet?: string, reply_snippet_language?: string, provenance?: Provenance,
/**
 * In RFC 3339. Of a reply that does not say when it was sent, it is when it came.
 */
answered_at?: string,
/**
 * Whether the lines that it cites are still as they were. A decline has none.
 */
freshness?: Freshness,
/**
 * When its author last checked that, in RFC 3339.
 */
checked_at?: string,
/**
 * It replaces an earlier reply.
 */
corrected?: boolean,
/**
 * With a decline: who might know.
 */
referred_to?: ProfileId, };

/**
 * The result of sending or waiting.
 */
export type Outcome = { status: OutcomeStatus, request_id: RequestId,
/**
 * Of a question to a repository, who has answered it or has it now.
 */
target: ProfileId, route?: RouteView, state: State, reason?: string, code?: string,
/**
 * Where things stand, and what to do next.
 */
message?: string, file?: FileFacts,
/**
 * The file's name in the receiver's folder.
 */
saved_name?: string,
/**
 * A question from the same colleague that nothing here is going to answer by itself.
 */
incoming?: RequestId, notice?: string, reply?: string, reply_snippet?: string, reply_snippet_language?: string, provenance?: Provenance,
/**
 * In RFC 3339. Of a reply that does not say when it was sent, it is when it came.
 */
answered_at?: string,
/**
 * Whether the lines that it cites are still as they were. A decline has none.
 */
freshness?: Freshness,
/**
 * When its author last checked that, in RFC 3339.
 */
checked_at?: string,
/**
 * It replaces an earlier reply.
 */
corrected?: boolean,
/**
 * With a decline: who might know.
 */
referred_to?: ProfileId, };

export type OutcomeStatus = "ok" | "pending" | "sent" | "queued" | "declined" | "blocked" | "error";

export type Overview = {
/**
 * Newest first, with the start of each question, and without snippets and answers.
 */
conversations: Array<Conversation>,
/**
 * Whether older ones follow.
 */
more: boolean, };

export type OverviewRequest = {
/**
 * Only those whose texts or colleague contain this.
 */
query: string,
/**
 * Only those that are unread, or that wait for the user's answer.
 */
waiting_only: boolean,
/**
 * Only those whose reply is still to come.
 */
open_only?: boolean,
/**
 * Only the user's own questions and files.
 */
sent_only?: boolean, skip: number, limit: number, };

/**
 * What the user has confirmed, or is about to.
 */
export type OwnDetails = { repository: string | null,
/**
 * Whether the card says how this workspace answers.
 */
says_answers: boolean, topics: Array<OwnTopic>,
/**
 * What the user has typed or left out is not taken from the workspace again.
 */
repository_is_edited: boolean, topics_are_edited: boolean, };

export type OwnTopic = { name: string,
/**
 * The file that it was taken from. One that the user has made up has none.
 */
path: string | null,
/**
 * That file is not there at present, so the card goes without this topic.
 */
is_missing: boolean, };

/**
 * Someone who has an id on the relay.
 */
export type Person = { person: KeyCode, name: string,
/**
 * The ids that were seen last come first, and a long list is cut.
 */
ids: Array<ProfileId>, way_in: WayIn,
/**
 * Who invited them, under the id that the inviter had then.
 */
invited_by: ProfileId | null, inviter: KeyCode | null,
/**
 * Whether they have ever shown the relay's token, however they came in.
 */
knows_token: boolean, online: boolean,
/**
 * Seconds since 1970.
 */
last_seen: number, banned: boolean, };

/**
 * Each default is the loosest value, and a client adds the rest to its own rules. So a policy can
 * only tighten, and a relay gains nothing by lying about it.
 */
export type Policy = {
/**
 * Every answer of a model waits for a person.
 */
require_review: boolean,
/**
 * Globs of files that no answerer may see.
 */
exclude: Array<string>,
/**
 * Whether files may be sent and received.
 */
files: boolean,
/**
 * The only endpoints that `c2c serve` may use. None allows any.
 */
model_urls: Array<string> | null, inviters: Inviters, require_tls: boolean,
/**
 * Whether answers may be shared with a room.
 */
sharing: boolean, };

export type PolicyRule = { key: string, message: string, };

/**
 * What is enforced, and by whom.
 */
export type PolicyView = { by: RelayAddress, policy: Policy, rules: Array<PolicyRule>, };

export type Preview = { request: ModelRequest,
/**
 * The lines of files that it holds.
 */
files: Array<FileRead>,
/**
 * Its size by the core's own count, which errs on the high side.
 */
tokens: number, };

export type PreviewRequest = { question: string, keywords?: Array<string>,
/**
 * How many tokens a request may hold. Without it, what the host's model takes.
 */
input_tokens?: number, };

/**
 * What is left out stays as it is.
 */
export type ProfileForm = { id?: string, name?: string, role?: string, scope?: string,
/**
 * Which of the person's rooms to show in. A new workspace is offered all of them.
 */
rooms?: Array<RoomName>,
/**
 * From now on it answers from this host's folder, in place of the one that was confirmed.
 */
answer_here?: boolean,
/**
 * The repository, the way of answering and the topics. Without it none is ever published.
 */
details?: DetailsForm, };

/**
 * The address of one workspace.
 *
 * `parse` takes an id as typed and normalises it. Deserialising takes the normal form only,
 * because ids from a peer are compared as bytes.
 */
export type ProfileId = string;

export type ProfileStanding = "active" | "incomplete" | "folder_gone" | "folder_unknown" | "retired" | "unreadable";

export type ProfileSummary = {
/**
 * None if it cannot be opened.
 */
id: ProfileId | null, scope: string, state: ProfileStanding,
/**
 * Where it answers from.
 */
folders: Array<string>,
/**
 * The workspace of an editor, if it is that of a window with several folders or none.
 */
window: string | null,
/**
 * It is the one that this host has open.
 */
is_current: boolean,
/**
 * How many of its conversations need the user, of those that have reached this machine.
 */
needs_you: number, problem: Failure | null,
/**
 * The folder of its inbox, for [`crate::Places::with_profile`].
 */
storage: string, };

export type ProfileView = { id: ProfileId | null, name: string, role: string, scope: string,
/**
 * The user has agreed to publish those, or has left them out.
 */
details_are_decided: boolean,
/**
 * How it answers, whether or not that is published.
 */
would_answer: Answers, person: KeyCode, confirmed: boolean,
/**
 * The fields without which it stays offline.
 */
missing: Array<string>,
/**
 * Where it answers from, or would once it is confirmed.
 */
folders: Array<string>,
/**
 * Why this host cannot answer from there.
 */
out_of_reach: Failure | null,
/**
 * It belongs to one worktree or subfolder, and not to the whole repository.
 */
is_separate: boolean,
/**
 * Such as `acme/orders`.
 */
repository?: string, answers?: Answers,
/**
 * The most important come first.
 */
topics?: Array<string>, };

/**
 * Where a question is, while a call waits for its answer.
 */
export type Progress = { state: State, reason: string | null, message: string,
/**
 * While a file is being sent.
 */
transfer: Transfer | null,
/**
 * Set in the first report on a question to a repository. `message` then says who may get it.
 */
route: RouteView | null, };

/**
 * A yes-or-no question for the person, to be shown whole and as plain text. A blank line ends
 * its headline. It never holds a colleague's text.
 */
export type Prompt = { message: string,
/**
 * The label of "yes".
 */
action: string, };

/**
 * What a tool call has come to, before anything is sent.
 */
export type Proposal = {
/**
 * The tool's result, unless the user decides now.
 */
result: JsonValue,
/**
 * Null if there is nothing to decide: the tool sends nothing or has asked by itself, or the
 * call has failed.
 */
question: Confirmation | null, };

/**
 * Where an answer comes from. The answering core records it; no model has a say.
 */
export type Provenance = { repository: string | null, branch: string | null, commit: string | null,
/**
 * Whether there were uncommitted changes. None when git could not tell.
 */
uncommitted_changes: boolean | null,
/**
 * What the answer cites. If it cites nothing, what the model chose to read, without quotes.
 */
files: Array<Citation>,
/**
 * What the answer cites although the model was not shown it. A host opens none of these.
 */
unverified?: Array<Unverified>,
/**
 * Who stands behind the answer.
 */
by: Author,
/**
 * When it was sent, in RFC 3339. A draft has none.
 */
answered_at?: string, };

export type RankedColleague = {
/**
 * Why they stand here, if a subject was given. It quotes their topics.
 */
reason?: string,
/**
 * Whether anything on their card matches that subject.
 */
matches?: boolean, id: ProfileId, name: string,
/**
 * The key code, which all of a person's workspaces share.
 */
person: KeyCode, role: string, scope: string, online: boolean, availability: Availability, last_seen: string,
/**
 * Their key is not the one that was pinned, and the user has yet to accept it.
 */
key_changed: boolean, disabled: boolean, send_automatically: boolean,
/**
 * Such as `acme/orders`.
 */
repository?: string, answers?: Answers,
/**
 * The most important come first.
 */
topics?: Array<string>, };

export type Recipient = { id: ProfileId,
/**
 * Their own words.
 */
name: string, };

/**
 * Where a relay is: `ws://` or `wss://`, a host, a port and perhaps a proxy's path prefix.
 *
 * Every spelling of one address parses to one value, because tokens are stored under it and
 * log-ins are signed for it.
 */
export type RelayAddress = string;

/**
 * Names a message or a draft in this profile. It is made here, so that no peer can choose one.
 */
export type RequestId = string;

/**
 * A room that this person is admitted or invited to.
 */
export type RoomChoice = { name: RoomName,
/**
 * Whether this workspace shows in it, or will once it is confirmed and connected.
 */
chosen: boolean,
/**
 * Whether this person owns it.
 */
owned: boolean, };

/**
 * A room's name as its creator spelt it. Two names mean one room when their `folded` forms match.
 */
export type RoomName = string;

export type RoomSummary = { name: RoomName,
/**
 * The number of workspaces in it.
 */
members: number,
/**
 * One of the owner's ids, or none when all of them were released.
 */
owner: ProfileId | null, locked: boolean,
/**
 * Whether the workspace that asked is in it.
 */
joined: boolean, };

export type RouteRecipient = { id: ProfileId,
/**
 * Their own words.
 */
name: string,
/**
 * The user had never written to this person.
 */
new: boolean,
/**
 * None unless they have been asked.
 */
state?: State, referred_to?: ProfileId,
/**
 * The state in a few words.
 */
explanation: string, };

export type RouteView = { repository: string,
/**
 * In the order in which they are asked. Whoever is offline at their turn comes last.
 */
recipients: Array<RouteRecipient>, };

/**
 * A token or password. It has no `Display` and a blank `Debug`, so it cannot slip into a log.
 */
export type Secret = string;

/**
 * All that would be shared, for the user to see first.
 */
export type ShareOffer = { request_id: RequestId,
/**
 * For the user to edit. Unless the answer is shared already, these are the asker's words.
 */
title: string, provenance: Provenance | null,
/**
 * Every room that this workspace is in.
 */
rooms: Array<OfferedRoom>,
/**
 * It is a draft, which sharing also sends to the asker.
 */
is_draft: boolean,
/**
 * For [`ShareRequest::seen`].
 */
seen: string, text: string, snippet: string | null, snippet_language: string | null,
/**
 * Of a question: what its asker expects to find in the code. None of them holds a space.
 */
keywords?: Array<string>, };

export type ShareRequest = { request_id: string,
/**
 * Without one, a shared answer keeps its title. A blank one is the answer's first sentence.
 */
title?: string,
/**
 * Without them, the rooms that the user has in common with the asker.
 */
rooms?: Array<string>,
/**
 * From the offer that the user was shown, so that no other answer is shared in its place.
 */
seen?: string, };

/**
 * The result of sharing an answer, or of taking it back.
 */
export type Sharing = {
/**
 * `ok` once the relay has it for every room mate, and otherwise `queued`.
 */
status: OutcomeStatus, message: string,
/**
 * Of a colleague's shared answer, an id of its own. Of any other, that of its question.
 */
request_id: RequestId, source: AnswerSource,
/**
 * Of one that is not shared, the start of its question.
 */
title: string, reply: string, reply_snippet?: string, reply_snippet_language?: string, author: ProfileId, author_name: string, provenance: Provenance | null, answered_at: string, freshness: Freshness,
/**
 * When its author last checked the cited lines.
 */
checked_at: string | null,
/**
 * What `freshness` means for it, as a sentence.
 */
explanation: string,
/**
 * The rooms that the user shares it with.
 */
rooms?: Array<RoomName>,
/**
 * The conversation in which its new draft is being made or reviewed.
 */
renewal?: RequestId,
/**
 * What the user may do with it now.
 */
actions?: Array<AnswerAction>,
/**
 * It was cut. A search for its `request_id` gives it whole.
 */
truncated?: boolean, };

export type State = "awaiting_review" | "outbox" | "stored" | "delivered" | "answering" | "awaiting_approval" | "held" | "answered" | "declined" | "withdrawn" | "expired" | "refused" | "unreachable" | string;

export type Status = { version: string, relay: RelayAddress | null, relay_version: string | null, link: LinkState,
/**
 * The first thing that keeps this workspace from reaching colleagues.
 */
problem: Failure | null,
/**
 * What is amiss besides.
 */
warnings: Array<string>,
/**
 * Which of another host's settings hide more than this one's.
 */
hidden_elsewhere: Array<string>,
/**
 * Set while the relay is reached over a network without TLS. `move_to_tls` mends it.
 */
unencrypted: Failure | null, policy: PolicyView | null, admin: boolean,
/**
 * Set while the policy keeps this person from making invites.
 */
why_no_invites: string | null, profile: ProfileView, rooms: Array<RoomChoice>, waiting: Array<Waiting>, transfers: Array<Transfer>, needs_me: NeedsMe,
/**
 * Conversations that are unread, or whose draft waits for review.
 */
unread: number, drafts: number,
/**
 * How many of the answers that this workspace shares cite lines that have changed.
 */
changed_answers: number, mode: Mode, do_not_disturb: boolean, model: ModelAccess, model_requests_today: number, daily_budget: number, };

export type Step = "address" | "proxy" | "tls" | "token" | "version" | "id" | "room" | "files";

export type Tool = "list_colleagues" | "send_message" | "wait_reply" | "reply_message" | "list_inbox" | "send_file" | "search_answers";

export type ToolCall = { id: string, name: string,
/**
 * As the model wrote them. Malformed ones are answered with what is wrong.
 */
arguments: unknown, };

export type ToolOutput = { call_id: string, text: string, };

export type ToolSpec = { name: string, description: string, input_schema: object, };

/**
 * A transfer that is under way.
 */
export type Transfer = { request_id: RequestId, direction: Direction, colleague: ProfileId,
/**
 * Already made safe, if it is a colleague's.
 */
name: string, size: number,
/**
 * How many bytes the receiver has.
 */
done: number, };

export type Turn = { "role": "user", text: string, } | { "role": "assistant", text: string, calls: Array<ToolCall>, original: JsonValue | null, } | { "role": "tools", outputs: Array<ToolOutput>, };

/**
 * The editor's text of a file whose edits are not saved.
 */
export type UnsavedFile = {
/**
 * Absolute.
 */
path: string, text: string, };

/**
 * A citation as the answer's text spells it.
 */
export type Unverified = { path: string, start_line?: number, end_line?: number, };

/**
 * A package that has passed every check.
 */
export type Update = { version: string, path: string, };

/**
 * A version to update to. Until its package is checked, this is only the relay's word.
 */
export type UpdateOffer = { version: string,
/**
 * The relay refuses the running version.
 */
required: boolean, };

export type Verdict = "ok" | "warning" | "failed" | "not_checked";

export type VisibleFiles = {
/**
 * Sorted, and as a model sees their paths.
 */
visible: Array<string>, hidden: Array<HiddenPath>,
/**
 * False if time or room ran out.
 */
complete: boolean, };

/**
 * Questions that wait on the relay for another, closed workspace of this person.
 */
export type Waiting = { id: ProfileId, questions: number, };

export type Warnings = { warnings: Array<string>, };

export type WayIn = "token" | "operators_invite" | "members_invite" | "not_recorded";

/**
 * It holds nothing that the colleague or the model has written, so that it can stand in a chat
 * whose history another agent may read.
 */
export type WorkStep = { "step": "asking", request: number, } | { "step": "reading", paths: Array<string>, more: number, };
