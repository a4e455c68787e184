import type { Destination } from "../shared/panel";
import type { Status } from "../shared/types";

export type PageProps = {
  status: Status;
  /** The last place on this page that the user was sent to. Each sending is a new object. */
  destination: Destination;
  /** A page that is not shown stays mounted, and keeps what was typed into it. */
  shown: boolean;
  go: (destination: Destination) => void;
};
