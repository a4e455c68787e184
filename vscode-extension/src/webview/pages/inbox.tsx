import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Conversation } from "../../shared/types";
import { useLive } from "../host";
import type { PageProps } from "../page";
import { Badge, Button, Callout, Empty, Icon, Plain, Search, Time } from "../parts";
import { ConversationView } from "./conversation";
import { stateOf } from "./states";

const PAGE_LENGTH = 50;
const PREVIEW_CHARS = 200;

type RowProps = { conversation: Conversation; selected: boolean; select: () => void };

function Row({ conversation, selected, select }: RowProps): VNode {
  const { name, direction, time, text, unread, file } = conversation;
  return (
    <li>
      <button
        type="button"
        class={unread ? "row unread" : "row"}
        aria-current={selected}
        onClick={select}
      >
        <span class="line">
          <span class="name">
            {direction === "outgoing" && <span class="muted">To </span>}
            <Plain text={name} />
          </span>
          {unread && <span class="dot" role="img" aria-label="Unread" />}
          <Time value={time} />
        </span>
        <span class="preview">
          {file && <Icon name="file" />}{" "}
          <Plain text={(text || file?.name || "").slice(0, PREVIEW_CHARS)} />
        </span>
        <Badge light={stateOf(conversation)} />
      </button>
    </li>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const item = event.target instanceof Element ? event.target.closest("li") : null;
  const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling };
  if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
  event.preventDefault();
  next[event.key]?.querySelector("button")?.focus();
}

function NothingYet({ status, go }: PageProps): VNode {
  return (
    <Empty icon="inbox" title="No conversations yet">
      {status.problem ? (
        <>
          <p>Connect this workspace, and your colleagues' questions arrive here.</p>
          <Button primary onClick={() => go({ page: "connection" })}>
            Set up the connection
          </Button>
        </>
      ) : (
        <>
          <p>
            In Copilot chat, say whom to ask and what: <q>Ask Zhang what the page size limit is.</q>{" "}
            Questions for you arrive here too.
          </p>
          <Button onClick={() => go({ page: "colleagues" })}>See whom you can ask</Button>
        </>
      )}
    </Empty>
  );
}

export function Inbox(props: PageProps): VNode | null {
  const { destination, shown, go } = props;
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE_LENGTH);
  const input = { query: query.trim() || null, limit };
  const { value: conversations, failure } = useLive("conversations", input);
  const [hasAny, setHasAny] = useState(false);
  useEffect(() => {
    if (conversations && !query) setHasAny(conversations.length > 0);
  }, [conversations]);

  if (!conversations) return failure ? <Callout tone="bad" text={failure.message} /> : null;
  if (!hasAny && conversations.length === 0) return <NothingYet {...props} />;
  const selected = destination.request_id;
  return (
    <div class={selected ? "inbox reading" : "inbox"}>
      <nav class="list" aria-label="Conversations">
        <Search label="Search conversations" value={query} onInput={setQuery} />
        <ul onKeyDown={moveFocus}>
          {conversations.map((conversation) => (
            <Row
              key={conversation.request_id}
              conversation={conversation}
              selected={conversation.request_id === selected}
              select={() => go({ page: "inbox", request_id: conversation.request_id })}
            />
          ))}
        </ul>
        {conversations.length === 0 && <p class="muted">Nothing matches. Try fewer words.</p>}
        {conversations.length >= limit && (
          <Button onClick={() => setLimit(limit + PAGE_LENGTH)}>Show older</Button>
        )}
      </nav>
      <div class="detail">
        {selected ? (
          <>
            <button type="button" class="link back" onClick={() => go({ page: "inbox" })}>
              <Icon name="arrow-left" />
              All conversations
            </button>
            <ConversationView key={selected} request_id={selected} {...{ destination, shown }} />
          </>
        ) : (
          <Empty icon="comment-discussion" title="Choose a conversation">
            <p>Read it here, review a draft, or reply yourself.</p>
          </Empty>
        )}
      </div>
    </div>
  );
}
