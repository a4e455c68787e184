// One question, with its answer or the ways to give one.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Destination } from "../../shared/panel";
import { visible } from "../../shared/text";
import type { Conversation, Decision, Provenance } from "../../shared/types";
import { call, isAttended, type Task, useLive, useTask } from "../host";
import { Avatar, Badge, Button, Callout, Empty, Feedback, Icon, Plain, Time } from "../parts";
import { Attachment } from "./attachment";
import { stateOf } from "./states";

/** Unsent texts by request, which outlive a look at another conversation. */
const unsent = new Map<string, string>();

const AUTHORS = new Map([
  ["model", "Written by a model, sent without review"],
  ["approved", "Written by a model, approved by a person"],
  ["person", "Written by a person"],
]);

function Text({ text }: { text: string }): VNode {
  return (
    <p class="text" dir="auto">
      {visible(text)}
    </p>
  );
}

function Snippet({ code, language }: { code?: string | null; language?: string | null }) {
  if (!code) return null;
  return (
    <figure class="snippet">
      <figcaption>
        <Plain text={language ?? "Snippet"} />
      </figcaption>
      <pre>{visible(code)}</pre>
    </figure>
  );
}

function Fact({ icon, text }: { icon: string; text: string | null }): VNode | null {
  if (!text) return null;
  return (
    <li>
      <Icon name={icon} />
      <Plain text={text} />
    </li>
  );
}

function Sources({ provenance }: { provenance: Provenance }): VNode {
  const { repository, branch, commit, uncommitted_changes, files } = provenance;
  return (
    <footer>
      <ul class="facts" aria-label="Source">
        <Fact icon="repo" text={repository} />
        <Fact icon="git-branch" text={branch} />
        <Fact icon="git-commit" text={commit?.slice(0, 7) ?? null} />
        <Fact icon="diff-modified" text={uncommitted_changes ? "uncommitted changes" : null} />
      </ul>
      <ul class="facts files" aria-label="Files read">
        {files.map(({ path, start_line, end_line }) => {
          const lines = start_line === end_line ? start_line : `${start_line}–${end_line}`;
          return <Fact key={`${path}:${lines}`} icon="file" text={`${path}:${lines}`} />;
        })}
      </ul>
    </footer>
  );
}

type MessageProps = {
  author: string;
  aside?: ComponentChildren;
  draft?: boolean;
  children: ComponentChildren;
};

function Message({ author, aside, draft, children }: MessageProps): VNode {
  return (
    <article class={draft ? "message draft" : "message"}>
      <header>
        <strong>
          <Plain text={author} />
        </strong>
        <span class="muted">{aside}</span>
      </header>
      {children}
    </article>
  );
}

type AnsweringProps = { conversation: Conversation; destination: Destination; task: Task };

/** The draft and the user's own reply share one text box, so a draft's arrival disturbs no typing. */
function Answering({ conversation, destination, task }: AnsweringProps): VNode {
  const { request_id, draft } = conversation;
  const [typed, setTyped] = useState(unsent.get(request_id));
  const box = useRef<HTMLTextAreaElement>(null);
  const [focusRequests, setFocusRequests] = useState(0);
  const type = (text: string | undefined) => {
    if (text === undefined) unsent.delete(request_id);
    else unsent.set(request_id, text);
    setTyped(text);
  };
  const write = () => {
    type(typed ?? draft?.text ?? "");
    setFocusRequests(focusRequests + 1);
  };
  useEffect(() => {
    if (destination.write) write();
  }, [destination]);
  useLayoutEffect(() => {
    if (focusRequests > 0) box.current?.focus();
  }, [focusRequests]);

  const decide = (decision: Decision) => task.run(() => call("review", { request_id, decision }));
  const sendTyped = () =>
    draft
      ? decide({ action: "edit", text: typed ?? "" })
      : task.run(() => call("reply", { request_id, text: typed ?? "" }));
  const onKeyDown = ({ key, ctrlKey, metaKey, isComposing }: KeyboardEvent) => {
    if (key === "Enter" && (ctrlKey || metaKey) && !isComposing) void sendTyped();
  };
  const decline = (
    <Button onClick={() => decide({ action: "decline", note: null })}>Decline</Button>
  );
  return (
    <>
      {draft && (
        <Message key="draft" draft author="Draft" aside={<Plain text={draft.model ?? ""} />}>
          <Text text={draft.text} />
          {draft.warning && <Callout tone="attention" text={draft.warning} />}
          {draft.provenance && <Sources provenance={draft.provenance} />}
        </Message>
      )}
      {typed !== undefined ? (
        <div key="writing" class="stack">
          <textarea
            ref={box}
            aria-label="Your reply"
            placeholder="Your reply"
            rows={5}
            value={typed}
            onInput={(event) => type(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
          <div class="buttons">
            <Button primary icon="send" onClick={sendTyped}>
              Send
            </Button>
            <Button onClick={() => type(undefined)}>Cancel</Button>
          </div>
        </div>
      ) : draft ? (
        <div key="reviewing" class="buttons">
          <Button primary icon="send" onClick={() => decide({ action: "send" })}>
            Send
          </Button>
          <Button onClick={write}>Edit</Button>
          {decline}
        </div>
      ) : (
        <div key="choosing" class="buttons">
          <Button
            primary
            icon="sparkle"
            onClick={() => task.run(() => call("answerWithModel", { request_id }))}
          >
            Answer with Copilot
          </Button>
          <Button onClick={() => task.run(() => call("answerInChat", { request_id }))}>
            Answer in chat
          </Button>
          <Button onClick={write}>Reply myself</Button>
          {decline}
        </div>
      )}
    </>
  );
}

type Props = { request_id: string; destination: Destination; shown: boolean };

export function ConversationView({ request_id, destination, shown }: Props): VNode | null {
  const { value: conversation, failure } = useLive("conversation", { request_id });
  const task = useTask();
  useEffect(() => {
    if (conversation?.unread && shown && isAttended()) {
      void call("mark_read", { request_ids: [request_id] });
    }
  }, [conversation, shown]);

  if (failure?.code === "unknown_request") {
    return (
      <Empty icon="trash" title="This conversation was deleted">
        <p>Choose another from the list.</p>
      </Empty>
    );
  }
  if (!conversation) return failure ? <Callout tone="bad" text={failure.message} /> : null;
  const { name, direction, replied, reply, provenance } = conversation;
  const isIncoming = direction === "incoming";
  const state = stateOf(conversation);
  const by = provenance && (AUTHORS.get(provenance.by) ?? provenance.by);
  const needsReply = isIncoming && conversation.text !== "" && (!replied || state.tone === "bad");
  return (
    <section class="conversation stack" aria-label="Conversation">
      <header class="who">
        <Avatar name={name} />
        <div>
          <h2>
            <Plain text={name} />
          </h2>
          <span class="muted">{isIncoming ? conversation.from : conversation.to}</span>
        </div>
        <Badge light={state} />
      </header>
      <Message author={isIncoming ? name : "You"} aside={<Time value={conversation.time} />}>
        {conversation.text && <Text text={conversation.text} />}
        {conversation.file && <Attachment {...{ request_id, task }} file={conversation.file} />}
        <Snippet code={conversation.snippet} language={conversation.snippet_language} />
      </Message>
      {reply && (
        <Message author={isIncoming ? "You" : name} aside={by && <Plain text={by} />}>
          <Text text={reply} />
          <Snippet
            code={conversation.reply_snippet}
            language={conversation.reply_snippet_language}
          />
          {provenance && <Sources provenance={provenance} />}
        </Message>
      )}
      {!conversation.draft && (isIncoming || !reply) && (
        <p class="muted" role="status">
          <Plain text={conversation.explanation} />
        </p>
      )}
      {needsReply && <Answering key="answering" {...{ conversation, destination, task }} />}
      {(isIncoming ? conversation.file && !needsReply : reply) && (
        <div class="buttons">
          <Button
            icon="chat-sparkle"
            onClick={() => task.run(() => call("continueInChat", { request_id }))}
          >
            Continue in chat
          </Button>
        </div>
      )}
      <Feedback task={task} />
    </section>
  );
}
