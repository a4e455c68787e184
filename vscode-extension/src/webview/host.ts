// The panel's only way out: calls to the extension, and hooks that keep their results current.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Calls, Destination, FromPanel, Note, ToPanel } from "../shared/panel";
import type { Failure } from "../shared/types";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };

const vscode = acquireVsCodeApi();
const waiting = new Map<number, PromiseWithResolvers<unknown>>();
const changeListeners = new Set<() => void>();
let onShow: (destination: Destination) => void = () => undefined;
let nextId = 0;
let attended = false;

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  if (data.type === "show") onShow(data.destination);
  if (data.type === "changed") {
    attended = data.attended;
    for (const listener of changeListeners) listener();
  }
  if (data.type === "result") {
    const call = waiting.get(data.id);
    waiting.delete(data.id);
    if (data.failure) call?.reject(data.failure);
    else call?.resolve(data.output);
  }
});

export function start(show: (destination: Destination) => void): void {
  onShow = show;
  vscode.postMessage({ type: "ready" });
}

/** Whether the user can be looking at the panel. Every query runs again when this changes. */
export const isAttended = (): boolean => attended;

/** Rejects with a `Failure`. */
export function call<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"],
): Promise<Calls[Name]["output"]> {
  const [id, result] = [nextId++, Promise.withResolvers<unknown>()];
  waiting.set(id, result);
  vscode.postMessage({ type: "call", id, name, input });
  return result.promise as Promise<Calls[Name]["output"]>;
}

export type Live<Value> = { value?: Value; failure?: Failure };

/** A query's result, fetched again after every change. One fetch at a time absorbs bursts. */
export function useLive<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"],
): Live<Calls[Name]["output"]> {
  const [live, setLive] = useState<Live<Calls[Name]["output"]>>({});
  useEffect(() => {
    let [isWanted, isFetching, isStale] = [true, false, false];
    const refresh = async () => {
      isStale = true;
      if (isFetching) return;
      isFetching = true;
      while (isStale && isWanted) {
        isStale = false;
        const next = await call(name, input).then(
          (value) => ({ value, failure: undefined }),
          (failure: Failure) => ({ failure }),
        );
        // A failure keeps the last value, and with it whatever is being typed beside it.
        if (isWanted) setLive((last) => ({ ...last, ...next }));
      }
      isFetching = false;
    };
    changeListeners.add(refresh);
    void refresh();
    return () => {
      isWanted = false;
      changeListeners.delete(refresh);
    };
  }, [name, JSON.stringify(input)]);
  return live;
}

export type Task = {
  busy: boolean;
  note?: Note;
  failure?: Failure;
  /** Ignores a second click while the first is at work. A string that results is shown. */
  run(work: () => Promise<unknown>): Promise<void>;
};

export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "run">>({ busy: false });
  const busy = useRef(false);
  const run = async (work: () => Promise<unknown>) => {
    if (busy.current) return;
    busy.current = true;
    setState({ busy: true });
    try {
      const note = await work();
      setState({ busy: false, note: typeof note === "string" ? note : undefined });
    } catch (failure) {
      setState({ busy: false, failure: failure as Failure });
    }
    busy.current = false;
  };
  return { ...state, run };
}
