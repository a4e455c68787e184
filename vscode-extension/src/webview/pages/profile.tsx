import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProfileForm, Status } from "../../shared/types";
import { call, useTask } from "../host";
import { Button, Checkbox, Feedback, Field, Form, Plain, Section } from "../parts";

type Texts = Omit<ProfileForm, "rooms">;

export function ProfileSection({ status: { profile, rooms, relay } }: { status: Status }): VNode {
  const task = useTask();
  // Only what the user has touched is kept here, so live changes never overwrite it.
  const [typed, setTyped] = useState<Texts>({});
  const [ticked, setTicked] = useState(new Map<string, boolean>());
  const field = (key: keyof Texts) => ({
    required: true,
    value: typed[key] ?? profile[key] ?? "",
    onInput: (value: string) => setTyped((before) => ({ ...before, [key]: value })),
  });
  const chosen = rooms.filter((room) => ticked.get(room.name) ?? room.chosen);
  const save = () =>
    task.run(async () => {
      await call("saveProfile", { form: { ...typed, rooms: chosen.map((room) => room.name) } });
      setTyped({});
      setTicked(new Map());
      return profile.confirmed ? "The profile is saved." : undefined;
    });

  return (
    <Section title="Profile" summary="How colleagues and their agents see this workspace.">
      <Form onSubmit={save}>
        <div class="pair">
          <Field label="Name" {...field("name")} />
          <Field label="Workspace id" {...field("id")} />
        </div>
        <Field label="Role" placeholder="For example: backend developer" {...field("role")} />
        <Field
          label="Scope"
          placeholder="For example: the order service and its database"
          hint="What this workspace is responsible for. Agents go by it to choose whom to ask."
          {...field("scope")}
        />
        {rooms.length > 0 && (
          <fieldset>
            <legend>Show in these rooms</legend>
            {rooms.map((room) => (
              <Checkbox
                key={room.name}
                checked={chosen.includes(room)}
                onChange={(on) => setTicked(new Map(ticked).set(room.name, on))}
              >
                <Plain text={room.name} />
              </Checkbox>
            ))}
          </fieldset>
        )}
        <div class="buttons">
          <Button primary={relay !== null && !profile.confirmed}>
            {profile.confirmed ? "Save profile" : "Confirm and go online"}
          </Button>
        </div>
      </Form>
      <Feedback task={task} />
      <p class="muted">
        Your key code is <code>{profile.person}</code>
      </p>
    </Section>
  );
}
