// Queues that are on their way out, and what each lot waits for.
import { watch } from "../../core/data.js";
import { count, duration } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { brokerLink, groupLink, joined, topicLink } from "../../ui/links.js";
import { adminButton, card, stacked, when, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";

const MAX_SHOWN = 20;

const WAITS = {
  retention: t("Its messages to expire"),
  grace: t("Senders to hear of the new route"),
  "first-reader": t("A group to read the topic"),
  readers: t("Groups to read to the end"),
  timers: t("Delayed messages and retries"),
  "dead-letters": t("Dead letters to be resent or discarded"),
  catalog: t("The catalog to record it"),
};

/** Nothing if there are none. `filter` may have a `topic` or a `broker`. */
export function removals(filter) {
  const { data } = watch("removals", { ...filter, limit: MAX_SHOWN });
  if (!data?.items.length) {
    return nothing;
  }
  return card(
    { title: t("Queues being removed"), note: data.nextCursor && t("Only the first {n} are shown.", { n: MAX_SHOWN }) },
    table(data.items, [
      { title: t("Topic"), cell: (removal) => topicLink(removal.topic) },
      { title: t("Broker"), cell: (removal) => brokerLink(removal.broker) },
      { title: t("Queues"), kind: "number", cell: (removal) => count(removal.queues) },
      {
        title: t("Waits for"),
        kind: "wide",
        cell: (removal) => (removal.error ? t("Not known: a broker is unreachable.") : progressOf(removal.progress)),
      },
      { title: t("Begun"), minor: true, cell: (removal) => when(removal.since) },
      actionsColumn((removal) => adminButton(t("Stop waiting"), () => force(removal), { kind: "quiet" })),
    ]),
  );
}

function progressOf({ waitsFor, graceLeftMs, behind }) {
  const unread = behind.map(({ group, messages }) => html`${groupLink(group)} (${count(messages)})`);
  const left = t("{time} left", { time: duration(graceLeftMs) });
  return stacked(wordFor(WAITS, waitsFor), waitsFor === "grace" ? left : joined(unread));
}

function force({ topic, broker }) {
  change({
    title: t("Remove the queues of {topic} from {broker} now", { topic, broker }),
    destroysTraffic: true,
    note: t("Messages in them that have not been read will not be delivered."),
    action: t("Remove"),
    danger: true,
    request: () => ({ method: "POST", path: "removals/force", body: { topic, broker } }),
    done: () => t("The queues are removed."),
  });
}
