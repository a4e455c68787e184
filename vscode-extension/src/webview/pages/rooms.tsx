import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Status } from "../../shared/types";
import { call, useTask } from "../host";
import { Button, Feedback, Field, Form, Plain, Section } from "../parts";

export function RoomsSection({ status }: { status: Status }): VNode {
  const task = useTask();
  const [room, setRoom] = useState("");
  const [password, setPassword] = useState("");
  const enter = (action: "joinRoom" | "createRoom") =>
    task.run(async () => {
      await call(action, { room, password });
      setRoom("");
      setPassword("");
    });
  const joined = status.rooms.filter(({ chosen }) => chosen);
  return (
    <Section title="Rooms" summary="You see and reach only those who share a room with you.">
      {joined.length > 0 && (
        <ul class="rows" aria-label="Your rooms">
          {joined.map(({ name }) => (
            <li key={name} class="line">
              <Plain text={name} />
              <Button
                icon="copy"
                onClick={() => task.run(() => call("copyInvite", { room: name }))}
              >
                Copy invite
              </Button>
            </li>
          ))}
        </ul>
      )}
      <Form onSubmit={() => enter("joinRoom")}>
        <div class="pair">
          <Field label="Room name" required value={room} onInput={setRoom} />
          <Field
            label="Password"
            placeholder="Optional"
            secret
            value={password}
            onInput={setPassword}
          />
        </div>
        <div class="buttons">
          <Button>Join room</Button>
          <Button onClick={() => enter("createRoom")}>Create room</Button>
        </div>
      </Form>
      <Feedback task={task} />
    </Section>
  );
}
