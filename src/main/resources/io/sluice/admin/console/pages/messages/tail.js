// Follows a topic over server-sent events, keeping only the newest messages.
import { apiUrl, call, Problem } from "../../core/api.js";
import { plural, t } from "../../core/i18n.js";
import { route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, keep, nothing, update } from "../../core/view.js";
import { button, empty, notice, status, unreachable } from "../../ui/parts.js";
import { messageTable, newestFirst } from "./table.js";

const MAX_KEPT = 100;
const DRAW_EVERY_MS = 300;
const RECONNECT_MS = 2000;

export function tail(topic, tags) {
  const stream = keep(`tail ${topic} ${tags}`, () => new Tail(topic, tags));
  // The list holds still under a message that is being read.
  const messages = stream.messages(Boolean(route.query.open));
  const toggle = stream.isPaused
    ? button(t("Resume"), () => stream.resume(), { symbol: "play" })
    : button(t("Pause"), () => stream.pause(), { symbol: "pause" });
  const waiting = stream.isPaused
    ? nothing
    : empty(t("Waiting for messages"), t("Send one, and it appears here at once."));
  const content = html`
    <div class="toolbar">
      ${stateOf(stream)}
      <p class="muted grow">${plural(stream.seen, "{n} message seen", "{n} messages seen")}</p>
      ${toggle}
    </div>
    ${stream.error && notice("bad", stream.error)}
    ${unreachable([...stream.silentBrokers])}
    ${messages.length > 0 ? messageTable(messages) : waiting}`;
  return { messages, content };
}

function stateOf({ isPaused, isOpen }) {
  if (isPaused) {
    return status(t("Paused"), "");
  }
  return isOpen ? status(t("Following"), "good") : status(t("Connecting…"), "warn");
}

class Tail {
  seen = 0;
  isOpen = false;
  isPaused = false;
  error;
  silentBrokers = new Set();
  #path;
  #tags;
  #source;
  #lastId;
  #reconnect;
  #isDrawDue = false;
  /** As JSON, because on a busy topic most are dropped before they are drawn. */
  #arrived = [];
  #shown = [];

  constructor(topic, tags) {
    this.#path = path`topics/${topic}`;
    this.#tags = tags;
    this.#connect();
  }

  /** Newest first. */
  messages(isHeld) {
    if (!isHeld) {
      const fresh = this.#arrived.splice(0).map((json) => JSON.parse(json));
      this.#shown = [...fresh, ...this.#shown].sort(newestFirst).slice(0, MAX_KEPT);
    }
    return this.#shown;
  }

  pause() {
    this.close();
    this.isPaused = true;
    update();
  }

  /** From now, and not from where it was paused. */
  resume() {
    this.isPaused = false;
    this.#lastId = undefined;
    this.#connect();
    update();
  }

  close() {
    clearTimeout(this.#reconnect);
    this.#source.close();
    this.isOpen = false;
  }

  #connect() {
    const source = new EventSource(apiUrl(`${this.#path}/tail`, { tags: this.#tags, after: this.#lastId }));
    const on = (name, handle) =>
      source.addEventListener(name, (event) => {
        handle(event);
        this.#drawSoon();
      });
    on("open", () => Object.assign(this, { isOpen: true, error: undefined, silentBrokers: new Set() }));
    on("message", (event) => this.#take(event));
    on("broker", (event) => this.#noteBroker(JSON.parse(event.data)));
    on("end", (event) => this.#end(new Problem(JSON.parse(event.data)).message));
    on("error", () => this.#recover());
    this.#source = source;
  }

  #take({ data, lastEventId }) {
    this.seen++;
    this.#lastId = lastEventId;
    if (this.#arrived.push(data) > MAX_KEPT) {
      this.#arrived.shift();
    }
  }

  #noteBroker({ broker, error }) {
    this.silentBrokers[error ? "add" : "delete"](broker);
  }

  #end(reason) {
    this.error = reason;
    this.pause();
  }

  /** The browser reconnects by itself after a broken connection, but not after a refusal. */
  async #recover() {
    const source = this.#source;
    this.isOpen = false;
    if (source.readyState !== EventSource.CLOSED) {
      return;
    }
    this.#reconnect = setTimeout(() => this.#connect(), RECONNECT_MS);
    // It does not show a refusal's words either, but a search with the same tags gets the same ones.
    await call({
      path: `${this.#path}/search`,
      query: { tags: this.#tags, limit: 1, from: new Date().toISOString() },
    }).catch((failure) => {
      if (failure instanceof Problem && source === this.#source) {
        this.#end(failure.message);
      }
    });
  }

  #drawSoon() {
    if (!this.#isDrawDue) {
      this.#isDrawDue = true;
      setTimeout(() => {
        this.#isDrawDue = false;
        update();
      }, DRAW_EVERY_MS);
    }
  }
}
