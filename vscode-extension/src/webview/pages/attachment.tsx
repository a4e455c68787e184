import type { VNode } from "preact";
import type { FileView } from "../../shared/types";
import { call, type Task } from "../host";
import { Button, Icon, Plain } from "../parts";

const BYTES = new Intl.NumberFormat(undefined, {
  style: "unit",
  unit: "byte",
  unitDisplay: "long",
});

type Props = { request_id: string; file: FileView; task: Task };

export function Attachment({ request_id, file, task }: Props): VNode {
  return (
    <div class="attachment stack">
      <p>
        <Icon name="file" />{" "}
        <strong>
          <Plain text={file.name} />
        </strong>{" "}
        <span class="muted">{BYTES.format(file.size)}</span>
      </p>
      {file.saved_path && (
        <>
          <p class="muted">
            <Plain text={file.saved_path} />
          </p>
          <div class="buttons">
            <Button onClick={() => task.run(() => call("openFile", { request_id }))}>Open</Button>
            <Button onClick={() => task.run(() => call("openInboxFolder", {}))}>
              Open inbox folder
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
