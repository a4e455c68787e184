import type { VNode } from "preact";
import { call, useTask } from "../host";
import { Button, Feedback, Section } from "../parts";

const CHORES = [
  ["saveTemplate", "Save template", "New workspaces start with this role and scope."],
  ["resetBreaker", "Reset breaker", "Count the exchanges with each colleague from zero."],
  ["exportAuditLog", "Export audit log", "What came and what left, without content."],
  ["clearHistory", "Clear history", "Delete the conversations that are finished."],
  ["retire", "Retire profile", "Take this workspace off everyone's list."],
] as const;

export function MaintenanceSection(): VNode {
  const task = useTask();
  return (
    <Section title="Maintenance" summary="Whatever deletes something asks first.">
      <ul class="rows chores">
        {CHORES.map(([action, label, effect]) => (
          <li key={action} class="line">
            <span>{effect}</span>
            <Button onClick={() => task.run(() => call(action, {}))}>{label}</Button>
          </li>
        ))}
      </ul>
      <Feedback task={task} />
    </Section>
  );
}
