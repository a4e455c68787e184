import { type FunctionComponent, render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { lightOf } from "../shared/light";
import type { Destination, Page } from "../shared/panel";
import { start, useLive } from "./host";
import type { PageProps } from "./page";
import { Colleagues } from "./pages/colleagues";
import { Connection } from "./pages/connection";
import { Inbox } from "./pages/inbox";
import { Badge, Empty, Plain } from "./parts";

const PAGES: { page: Page; title: string; Content: FunctionComponent<PageProps> }[] = [
  { page: "inbox", title: "Inbox", Content: Inbox },
  { page: "colleagues", title: "Colleagues", Content: Colleagues },
  { page: "connection", title: "Connection", Content: Connection },
];

type TabsProps = { current: Page; unread: number; select: (page: Page) => void };

function Tabs({ current, unread, select }: TabsProps): VNode {
  const move = ({ key }: KeyboardEvent) => {
    const index = PAGES.findIndex(({ page }) => page === current);
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    const target = next === undefined ? undefined : PAGES.at(next % PAGES.length);
    if (!target) return;
    select(target.page);
    document.getElementById(`${target.page}-tab`)?.focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Pages" onKeyDown={move}>
      {PAGES.map(({ page, title }) => (
        <button
          key={page}
          type="button"
          role="tab"
          id={`${page}-tab`}
          aria-controls={page}
          aria-selected={page === current}
          tabIndex={page === current ? 0 : -1}
          onClick={() => select(page)}
        >
          {title}
          {page === "inbox" && unread > 0 && <span class="count">{unread}</span>}
        </button>
      ))}
    </div>
  );
}

function App(): VNode | null {
  const { value: status, failure } = useLive("status", {});
  const [current, setCurrent] = useState<Page>();
  const [visited, setVisited] = useState<Partial<Record<Page, Destination>>>({});
  const go = (destination: Destination) => {
    setCurrent(destination.page);
    setVisited((before) => ({ ...before, [destination.page]: destination }));
  };
  useEffect(() => start(go), []);
  useEffect(() => {
    if (status && !current) go({ page: status.problem ? "connection" : "inbox" });
  }, [status, current]);

  if (!status && failure) {
    return (
      <Empty icon="error" title="Copilot2Copilot is not running">
        <p role="alert">
          <Plain text={failure.message} />
        </p>
        <p>Then reload the window.</p>
      </Empty>
    );
  }
  if (!status || !current) return null;
  const select = (page: Page) => go(visited[page] ?? { page });
  return (
    <>
      <header class="bar">
        <Tabs current={current} unread={status.unread} select={select} />
        <span class="me" role="status">
          {status.profile.confirmed && <span class="muted">{status.profile.id}</span>}
          <Badge light={lightOf(status)} />
        </span>
      </header>
      <main>
        {PAGES.map(({ page, Content }) => {
          const [destination, shown] = [visited[page], page === current];
          return (
            <div
              key={page}
              id={page}
              role="tabpanel"
              aria-labelledby={`${page}-tab`}
              hidden={!shown}
            >
              {destination && <Content {...{ status, destination, shown, go }} />}
            </div>
          );
        })}
      </main>
    </>
  );
}

const root = document.getElementById("app");
if (root) render(<App />, root);
