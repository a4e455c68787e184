import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../../shared/l10n";
import { FORMS } from "../../../shared/panel";
import { call, keepUnsent, unsentFor } from "../../host";
import { Button, Field, Form } from "../../parts/controls";
import { Section } from "../../parts/layout";
import type { Task } from "../../task";

type Props = { task: Task; isAskedFor: boolean; show: (room?: string) => void };

export function NewRoom({ task, isAskedFor, show }: Props): VNode {
  const [room, setRoom] = useState(unsentFor(FORMS).newRoom ?? "");
  const type = (newRoom: string) => {
    keepUnsent(FORMS, { newRoom });
    setRoom(newRoom);
  };
  const [password, setPassword] = useState("");
  const self = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isAskedFor) self.current?.querySelector("input")?.focus();
  }, [isAskedFor]);
  const create = async () => {
    if (!(await task.act("createRoom", { room, password }))) return;
    keepUnsent(FORMS, { newRoom: undefined });
    show(await call("parse_room", { typed: room }));
  };
  return (
    <div ref={self}>
      <Section
        title={t("New room")}
        summary={t("You see and reach only those who share a room with you.")}
      >
        <Form onSubmit={create}>
          <Field label={t("Room name")} required value={room} onInput={type} />
          <Field
            label={t("Password")}
            hint={t("Optional. Without one, anyone on this relay can join.")}
            secret
            value={password}
            onInput={setPassword}
          />
          <div class="buttons">
            <Button look="primary">{t("Create room")}</Button>
            {isAskedFor && <Button onClick={() => show()}>{t("Cancel")}</Button>}
          </div>
        </Form>
      </Section>
    </div>
  );
}
