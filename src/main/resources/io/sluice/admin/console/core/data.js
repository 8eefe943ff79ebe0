import { apiUrl, call, Unanswered } from "./api.js";
import { keep, update } from "./view.js";

const POLL_MS = 5000;
const RETRY_MS = 2000;

/** Typing changes the question with each key, and only the last one is worth asking. */
const SETTLE_MS = 150;

const open = new Set();

/** The latest answer to a question, which may change. It has `data`, an `error`, or while it loads neither. */
export class Resource {
  data;
  error;
  /** Whether it is still to hear the answer to the present question. */
  isPending = true;
  #id;
  #ask;
  #everyMs;
  #timer;
  #request;

  /** Without `everyMs` it asks once. It asks again in any case while the node does not answer. */
  point(id, ask, everyMs) {
    this.#ask = ask;
    this.#everyMs = everyMs;
    if (id !== this.#id) {
      this.refresh(this.#id === undefined ? 0 : SETTLE_MS);
      this.#id = id;
      this.isPending = true;
      open.add(this);
    }
    return this;
  }

  refresh(afterMs = 0) {
    this.#stop();
    this.#timer = setTimeout(() => this.#run(), afterMs);
  }

  close() {
    this.#stop();
    open.delete(this);
  }

  /** A hidden tab stops polling, so it catches up when it is shown. */
  wake() {
    if (this.#everyMs) {
      this.refresh();
    }
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#request?.abort();
  }

  async #run() {
    this.#request = new AbortController();
    const { signal } = this.#request;
    const { data, error } = await this.#ask(signal).then(
      (answer) => ({ data: answer }),
      (failure) => ({ error: failure }),
    );
    if (signal.aborted) {
      return;
    }
    if (error instanceof Unanswered) {
      this.refresh(RETRY_MS);
      return;
    }
    Object.assign(this, { data, error, isPending: false });
    // Each refusal is audited, so a question that is denied is not repeated.
    if (this.#everyMs && !document.hidden && error?.code !== "DENIED") {
      this.refresh(this.#everyMs);
    }
    update();
  }
}

/** For a template. A `slot` shows its last answer while `id` has changed and the next is on its way. */
export function load(slot, id, ask, everyMs) {
  return keep(`resource ${slot}`, () => new Resource()).point(id, ask, everyMs);
}

/** For a template: what the API has at this path, kept up to date for as long as it is drawn. */
export function watch(path, query, { slot, everyMs = POLL_MS, ask = call } = {}) {
  const url = apiUrl(path, query);
  return load(slot ?? url, url, (signal) => ask({ path, query, signal }), everyMs);
}

export function refreshAll() {
  for (const resource of open) {
    resource.refresh();
  }
}

document.addEventListener("visibilitychange", () => {
  for (const resource of document.hidden ? [] : open) {
    resource.wake();
  }
});
