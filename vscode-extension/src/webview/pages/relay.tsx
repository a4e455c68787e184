import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Light } from "../../shared/light";
import type { ConnectionCheck, Destination } from "../../shared/panel";
import type { Connection, Status, Verdict } from "../../shared/types";
import { call, useTask } from "../host";
import { Badge, Button, Feedback, Field, Form, Plain, Section } from "../parts";

const STEPS: Record<ConnectionCheck["step"], string> = {
  address: "Address",
  proxy: "Proxy",
  tls: "TLS",
  token: "Token",
  version: "Version",
  id: "Id",
  room: "Room",
  model: "Model",
};

const VERDICTS: Record<Verdict, Omit<Light, "label">> = {
  ok: { icon: "pass", tone: "good" },
  failed: { icon: "error", tone: "bad" },
  not_checked: { icon: "circle-large", tone: "quiet" },
};

function Checks({ checks }: { checks: ConnectionCheck[] }): VNode {
  return (
    <ul class="checks" aria-label="Checks">
      {checks.map(({ step, verdict, message }) => (
        <li key={step}>
          <Badge light={{ ...VERDICTS[verdict], label: STEPS[step] }} />
          <Plain text={message || "not checked"} />
        </li>
      ))}
    </ul>
  );
}

type Props = { status: Status; destination: Destination };

export function RelaySection({ status, destination }: Props): VNode {
  const task = useTask();
  const [typed, setTyped] = useState<Connection>({});
  const [isChanging, setChanging] = useState(false);
  const [byAddress, setByAddress] = useState(false);
  const [checks, setChecks] = useState<ConnectionCheck[]>();
  const check = () => task.run(async () => setChecks(await call("checkConnection", {})));
  useEffect(() => {
    if (destination.check) void check();
  }, [destination]);

  // The core takes a blank token as "remove it", so an empty field is left out.
  const field = (key: keyof Connection) => ({
    value: typed[key] ?? "",
    onInput: (value: string) => setTyped((before) => ({ ...before, [key]: value || undefined })),
  });
  const close = () => {
    setTyped({});
    setChanging(false);
    setChecks(undefined);
  };
  const connect = () =>
    task.run(async () => {
      const note = await call("connect", { connection: typed });
      close();
      return note;
    });
  const switchWay = () => {
    setTyped({});
    setByAddress(!byAddress);
  };
  const kept = status.relay ? "Leave it blank to keep the stored one." : undefined;

  return (
    <Section title="Relay" summary="Your team's server. All your windows share it.">
      {status.relay && (
        <dl>
          <dt>Address</dt>
          <dd>
            <Plain text={status.relay} />
          </dd>
          <dt>Relay version</dt>
          <dd>
            <Plain text={status.relay_version ?? "Not known yet"} />
          </dd>
          <dt>Extension version</dt>
          <dd>{status.version}</dd>
        </dl>
      )}
      {status.relay && !isChanging ? (
        <div class="buttons">
          <Button onClick={check}>Check connection</Button>
          <Button onClick={() => setChanging(true)}>Use another invite</Button>
        </div>
      ) : (
        <Form onSubmit={connect}>
          {byAddress ? (
            <>
              <Field
                label="Address"
                placeholder={status.relay ?? "wss://relay.example.com"}
                required={!status.relay}
                {...field("address")}
              />
              <Field label="Token" secret hint={kept} {...field("token")} />
              <Field
                label="Admin token"
                secret
                hint={kept ?? "Optional."}
                {...field("admin_token")}
              />
            </>
          ) : (
            <Field
              label="Invite"
              secret
              required
              hint="One line, from a colleague or from whoever runs the relay."
              {...field("invite")}
            />
          )}
          <div class="buttons">
            <Button primary>Connect</Button>
            {status.relay && <Button onClick={close}>Cancel</Button>}
            <button type="button" class="link" onClick={switchWay}>
              {byAddress ? "Paste an invite instead" : "Enter address and tokens instead"}
            </button>
          </div>
        </Form>
      )}
      <Feedback task={task} />
      {checks && !task.busy && <Checks checks={checks} />}
    </Section>
  );
}
