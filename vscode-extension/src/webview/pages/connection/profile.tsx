import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { wayOfAnswering } from "../../../shared/details";
import { ID_TROUBLES } from "../../../shared/first-run";
import { t } from "../../../shared/l10n";
import { FORMS, type Unsent } from "../../../shared/panel";
import type { Status } from "../../../shared/types";
import { keepUnsent, unsentFor } from "../../host";
import { useLive } from "../../live";
import { Button, Checkbox, Field, Form } from "../../parts/controls";
import { Feedback, Problem } from "../../parts/feedback";
import { Plain } from "../../parts/text";
import { type Task, useTask } from "../../task";
import { DetailsFields, DetailsOffer } from "./details";
import { type Step, StepSection } from "./step";

type Typed = NonNullable<Unsent["profile"]>;

const SUMMARY_TOPICS = 8;

type EditorProps = {
  status: Status;
  task: Task;
  close: () => void;
  canCancel: boolean;
  proposes: boolean;
};

function Editor({
  status: { profile, rooms, problem },
  task,
  close,
  canCancel,
  proposes,
}: EditorProps): VNode {
  // Only what the user has touched is kept here, so live changes never overwrite it.
  const [typed, setTyped] = useState<Typed>(unsentFor(FORMS).profile ?? {});
  const change = (part: Typed) => {
    const all = { ...unsentFor(FORMS).profile, ...part };
    keepUnsent(FORMS, { profile: all });
    setTyped(all);
  };
  const [ticked, setTicked] = useState(new Map<string, boolean>());
  const [details, setDetails] = useState(typed.details);
  useLayoutEffect(() => {
    // A proposal alone is not the user's work, and is made afresh the next time.
    const isEdited = Object.keys(details ?? {}).some((key) => key !== "proposed");
    if (isEdited || typed.details) change({ details });
  }, [details]);
  const suggested = useLive("suggest_scope", profile.scope ? null : {}).value;
  const known = { ...profile, id: profile.id ?? "", scope: profile.scope || (suggested ?? "") };
  const field = (key: Exclude<keyof Typed, "details">) => ({
    required: true,
    value: typed[key] ?? known[key],
    onInput: (value: string) => change({ [key]: value }),
  });
  const chosen = rooms.filter((room) => ticked.get(room.name) ?? room.chosen);
  const save = async () => {
    const form = {
      id: known.id,
      scope: known.scope,
      ...typed,
      details,
      rooms: chosen.map((room) => room.name),
    };
    if (await task.act("saveProfile", { form })) close();
  };
  return (
    <Form onSubmit={save}>
      <div class="pair">
        <Field label={t("Name")} {...field("name")} />
        <Field label={t("Workspace id")} {...field("id")} />
      </div>
      {problem && ID_TROUBLES.includes(problem.code) && <Problem failure={problem} />}
      <div class="pair">
        <Field
          label={t("Role")}
          placeholder={t("For example: backend developer")}
          {...field("role")}
        />
        <Field
          label={t("Scope")}
          placeholder={t("For example: the order service and its database")}
          hint={t("What this workspace is responsible for. Agents go by it to choose whom to ask.")}
          {...field("scope")}
        />
      </div>
      <DetailsFields {...{ profile, proposes }} form={details} change={setDetails} />
      {rooms.length > 0 && (
        <fieldset>
          <legend>{t("Show in these rooms")}</legend>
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
      <div class="buttons pinned">
        <Button look="primary">
          {profile.confirmed ? t("Save profile") : t("Confirm and go online")}
        </Button>
        {canCancel && <Button onClick={close}>{t("Cancel")}</Button>}
      </div>
    </Form>
  );
}

type SummaryProps = { status: Status; task: Task; edit: (proposes: boolean) => void };

function Summary({ status: { profile }, task, edit }: SummaryProps): VNode {
  const topics = (profile.topics ?? []).slice(0, SUMMARY_TOPICS);
  const others = (profile.topics?.length ?? 0) - topics.length;
  if (others > 0) topics.push(t("and {0} more", others));
  const facts = [
    [t("Name"), profile.name],
    [t("Workspace id"), profile.id ?? ""],
    [t("Role"), profile.role],
    [t("Scope"), profile.scope],
    [t("Repository"), profile.repository ?? t("Not published")],
    [t("Way of answering"), profile.answers ? wayOfAnswering(profile.answers) : t("Not published")],
    [t("Topics"), topics.join(", ") || t("Not published")],
    [t("Answers from"), profile.folders.join(", ") || t("No folder")],
  ] as const;
  return (
    <>
      <dl>
        {facts.map(([term, text]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>
              <Plain text={text} />
            </dd>
          </div>
        ))}
        <div>
          <dt>{t("Key code")}</dt>
          <dd>
            <code>{profile.person}</code>
          </dd>
        </div>
      </dl>
      {!profile.details_are_decided && <DetailsOffer task={task} review={() => edit(true)} />}
      <div class="buttons">
        <Button onClick={() => edit(false)}>{t("Edit profile")}</Button>
        {profile.out_of_reach && (
          <>
            <Button onClick={() => task.act("answerHere", {})}>
              {t("Answer from this folder")}
            </Button>
            <Button onClick={() => task.act("separateProfile", {})}>
              {t("Give this folder its own id")}
            </Button>
          </>
        )}
      </div>
    </>
  );
}

export function Profile({ step, status }: { step: Step; status: Status }): VNode {
  const task = useTask();
  const [editing, setEditing] = useState(unsentFor(FORMS).profile && { proposes: false });
  const close = () => {
    keepUnsent(FORMS, { profile: undefined });
    setEditing(undefined);
  };
  const { profile, problem, relay } = status;
  const needsEditing =
    !profile.confirmed || profile.missing.length > 0 || ID_TROUBLES.includes(problem?.code ?? "");
  return (
    <StepSection
      step={step}
      title={t("Profile")}
      todo={t("Confirm your profile")}
      summary={t("How colleagues and their agents see this workspace.")}
    >
      {relay &&
        (editing || needsEditing ? (
          <Editor
            {...{ status, task, close }}
            canCancel={!needsEditing}
            proposes={editing?.proposes || !profile.confirmed}
          />
        ) : (
          <Summary {...{ status, task }} edit={(proposes) => setEditing({ proposes })} />
        ))}
      <Feedback task={task} />
    </StepSection>
  );
}
