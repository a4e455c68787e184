import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Light } from "../../shared/light";
import type { Choice, Colleague } from "../../shared/types";
import { call, useLive, useTask } from "../host";
import type { PageProps } from "../page";
import { Avatar, Badge, Button, Callout, Checkbox, Empty, Feedback, Plain, Time } from "../parts";

function presenceOf({ online, availability }: Colleague): Light {
  if (!online) return { icon: "circle-outline", label: "Offline", tone: "quiet" };
  if (availability === "away") return { icon: "clock", label: "Away", tone: "attention" };
  if (availability === "do_not_disturb") {
    return { icon: "bell-slash", label: "Do not disturb", tone: "attention" };
  }
  const label = availability === "available" ? "Online" : availability;
  return { icon: "circle-filled", label, tone: "good" };
}

function Person({ workspaces }: { workspaces: Colleague[] }): VNode | null {
  const task = useTask();
  const [first] = workspaces;
  if (!first) return null;
  const { id, name, person, disabled, send_automatically } = first;
  const choose = (choice: Choice) => task.run(() => call("choose", { id, choice }));
  return (
    <li class={disabled ? "card stack disabled" : "card stack"}>
      <header class="who">
        <Avatar name={name} />
        <div>
          <h2>
            <Plain text={name} />
          </h2>
          <code title="Key code. Compare it with theirs to be sure who this is.">{person}</code>
        </div>
        {disabled && <Badge light={{ icon: "circle-slash", label: "Disabled", tone: "quiet" }} />}
      </header>
      <ul class="workspaces">
        {workspaces.map((workspace) => (
          <li key={workspace.id}>
            <div class="line">
              <strong>{workspace.id}</strong>
              <Badge light={presenceOf(workspace)} />
            </div>
            <p>
              <Plain text={workspace.role} />
            </p>
            <p class="muted">
              <Plain text={workspace.scope} />
            </p>
            {!workspace.online && (
              <p class="muted">
                Last seen <Time value={workspace.last_seen} />
              </p>
            )}
            {workspace.key_changed && (
              <Callout tone="attention" text="This key is new. Compare key codes with them first.">
                <Button onClick={() => task.run(() => call("accept_key", { id: workspace.id }))}>
                  Accept new key
                </Button>
              </Callout>
            )}
          </li>
        ))}
      </ul>
      <footer class="line">
        <Checkbox checked={send_automatically} onChange={(on) => choose(on ? "trust" : "untrust")}>
          Send automatically, without my review
        </Checkbox>
        <Button onClick={() => choose(disabled ? "enable" : "disable")}>
          {disabled ? "Enable" : "Disable"}
        </Button>
      </footer>
      {task.failure && <Feedback task={task} />}
    </li>
  );
}

function Nobody({ status, go }: PageProps): VNode {
  const task = useTask();
  return (
    <Empty icon="organization" title="No colleagues yet">
      {status.problem ? (
        <>
          <p>You see the people who share a room with you, once this workspace is connected.</p>
          <Button primary onClick={() => go({ page: "connection" })}>
            Set up the connection
          </Button>
        </>
      ) : (
        <>
          <p>Nobody else is in your rooms. Send a colleague an invite.</p>
          <Button primary icon="copy" onClick={() => task.run(() => call("copyInvite", {}))}>
            Copy invite
          </Button>
          <Feedback task={task} />
        </>
      )}
    </Empty>
  );
}

export function Colleagues(props: PageProps): VNode | null {
  const { value: all, failure } = useLive("colleagues", {});
  const [showOffline, setShowOffline] = useState(false);
  if (!all) return failure ? <Callout tone="bad" text={failure.message} /> : null;
  if (all.length === 0) return <Nobody {...props} />;

  // A new key needs the user, whether or not its owner is there.
  const listed = all.filter((each) => showOffline || each.online || each.key_changed);
  const people = Map.groupBy(listed, (each) => each.person);
  const online = all.filter((each) => each.online).length;
  return (
    <div class="page stack">
      <div class="line">
        <span class="muted">
          Workspaces: {online} online, {all.length - online} offline
        </span>
        <Checkbox checked={showOffline} onChange={setShowOffline}>
          Show offline
        </Checkbox>
      </div>
      <ul class="cards" aria-label="Colleagues">
        {[...people].map(([person, workspaces]) => (
          <Person key={person} workspaces={workspaces} />
        ))}
      </ul>
      {people.size === 0 && (
        <Empty icon="organization" title="Nobody is online">
          <p>You can still ask. A question waits until its colleague is back.</p>
          <Button onClick={() => setShowOffline(true)}>Show offline colleagues</Button>
        </Empty>
      )}
    </div>
  );
}
