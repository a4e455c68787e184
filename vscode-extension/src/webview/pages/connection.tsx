import type { VNode } from "preact";
import type { PageProps } from "../page";
import { Callout } from "../parts";
import { AnsweringSection } from "./answering";
import { MaintenanceSection } from "./maintenance";
import { ProfileSection } from "./profile";
import { RelaySection } from "./relay";
import { RoomsSection } from "./rooms";

/** The core's own words for these send the user to this page, where they already are. */
const NEXT_STEPS = new Map([
  ["no_relay", "Three steps: paste an invite, confirm your profile, allow background answers."],
  ["incomplete_profile", "Next, fill in this workspace's profile and confirm it."],
  ["unconfirmed_profile", "Next, confirm the profile. This workspace stays offline until you do."],
  ["no_room", "This workspace is in no room, so it sees nobody. Join or create one below."],
]);

export function Connection({ status, destination }: PageProps): VNode {
  const { problem, warnings, waiting, relay, profile } = status;
  const nextStep = problem && NEXT_STEPS.get(problem.code);
  return (
    <div class="page">
      <div class="stack">
        {problem && <Callout tone={nextStep ? "busy" : "bad"} text={nextStep ?? problem.message} />}
        {warnings.map((warning) => (
          <Callout key={warning} tone="attention" text={warning} />
        ))}
        {waiting.map(({ id, questions }) => (
          <Callout
            key={id}
            tone="busy"
            text={`Questions that wait for your closed workspace ${id}: ${questions}. Open it to receive them.`}
          />
        ))}
      </div>
      <RelaySection status={status} destination={destination} />
      <ProfileSection status={status} />
      <AnsweringSection status={status} />
      {relay && profile.confirmed && <RoomsSection status={status} />}
      {relay && <MaintenanceSection />}
    </div>
  );
}
