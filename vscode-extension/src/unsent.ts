// Keeps what the user has typed in the panel, so that it outlives the panel and the window.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { type Core, failureOf } from "./core";
import { FORMS, type Unsent } from "./shared/panel";

/** The longest that a keystroke waits for the disk. */
const SAVING_MS = 300;

function read(file: string): Map<string, Unsent> {
  try {
    return new Map(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return new Map();
  }
}

/** It has a file of its own, since in a browser VS Code saves its own state only now and then. */
export class UnsentTexts {
  readonly #file: string;
  readonly #byRequest: Map<string, Unsent>;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    { storageUri, globalStorageUri }: vscode.ExtensionContext,
    private readonly core: Core,
  ) {
    this.#file = vscode.Uri.joinPath(storageUri ?? globalStorageUri, "unsent.json").fsPath;
    this.#byRequest = read(this.#file);
  }

  get all(): [string, Unsent][] {
    return [...this.#byRequest];
  }

  of(request_id: string): Unsent {
    return this.#byRequest.get(request_id) ?? {};
  }

  keep(request_id: string, unsent: Unsent): void {
    if (Object.values(unsent).some(Boolean)) this.#byRequest.set(request_id, unsent);
    else this.#byRequest.delete(request_id);
    this.#timer ??= setTimeout(() => this.#save(), SAVING_MS);
  }

  /** A text goes when its conversation has left the history. */
  async prune(): Promise<void> {
    for (const request_id of [...this.#byRequest.keys()].filter((key) => key !== FORMS)) {
      const failure = await this.core
        .call("conversation", { request_id })
        .then(() => {}, failureOf);
      if (failure?.code === "unknown_request") this.keep(request_id, {});
    }
  }

  dispose(): void {
    if (this.#timer) this.#save();
  }

  #save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      mkdirSync(dirname(this.#file), { recursive: true });
      writeFileSync(`${this.#file}.new`, JSON.stringify(this.all), { mode: 0o600 });
      renameSync(`${this.#file}.new`, this.#file);
    } catch (error) {
      this.core.logFault(failureOf(error));
    }
  }
}
