import type { VNode } from "preact";
import type { Light } from "../../shared/light";
import type { Mode, ModelAccess, Status } from "../../shared/types";
import { call, useTask } from "../host";
import { Badge, Button, Callout, Checkbox, Feedback, Section } from "../parts";

const MODES: Record<Mode, string> = {
  background: "In the background, with tools that can only read",
  chat: "In a fresh read-only chat",
  manual: "By hand, from the inbox",
};

const NO_MODEL: Light = { icon: "warning", label: "No model is available", tone: "attention" };
const ACCESS: Record<ModelAccess, Light> = {
  ready: { icon: "pass", label: "Allowed", tone: "good" },
  needs_consent: { icon: "circle-large", label: "Not allowed yet", tone: "quiet" },
  unavailable: NO_MODEL,
  none: NO_MODEL,
};

export function AnsweringSection({ status }: { status: Status }): VNode {
  const task = useTask();
  return (
    <Section title="Answering" summary="What happens when a colleague asks this workspace.">
      <dl>
        <dt>Mode</dt>
        <dd>{MODES[status.mode]}</dd>
        <dt>Background answers</dt>
        <dd>
          <Badge light={ACCESS[status.model]} />
        </dd>
        <dt>Today's budget</dt>
        <dd>
          {status.model_requests_today} of {status.daily_budget} model requests used
        </dd>
      </dl>
      {status.mode === "chat" && (
        <Callout
          tone="attention"
          text="In chat, Copilot's own tools do the reading. Only your confirmation and the secret guard stand before secrets."
        />
      )}
      <div class="buttons">
        {status.model === "needs_consent" && (
          <Button
            primary={status.profile.confirmed}
            onClick={() => task.run(() => call("allowBackgroundAnswers", {}))}
          >
            Allow background answers
          </Button>
        )}
        <Button onClick={() => task.run(() => call("chooseModel", {}))}>Choose model</Button>
        <Button onClick={() => task.run(() => call("openSettings", {}))}>Open settings</Button>
      </div>
      <Checkbox
        checked={status.do_not_disturb}
        onChange={() => task.run(() => call("toggleDoNotDisturb", {}))}
      >
        Do not disturb: hold every question, and tell its asker so
      </Checkbox>
      <Feedback task={task} />
    </Section>
  );
}
