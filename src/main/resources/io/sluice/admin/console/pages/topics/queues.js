// A topic's queues, drawn over its brokers and shaded by their share of its traffic.

import { amount, count, rate, sum } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { here, href, route } from "../../core/router.js";
import { may } from "../../core/session.js";
import { html, nothing } from "../../core/view.js";
import { brokerLink } from "../../ui/links.js";
import { badge, button, card, status, wordFor } from "../../ui/parts.js";
import { resizeShare } from "./forms.js";
import { intended, isLeaving, PERMISSIONS, writeQueuesOf } from "./parts.js";

/** On each broker, until all are asked for: there may be 10,000. */
const FIRST_SHOWN = 96;

/** By how many times the mean rate a queue takes, at most. */
const HEATS = [
  { name: "idle", label: t("Idle"), upTo: 0 },
  { name: "low", label: t("Light"), upTo: 0.5 },
  { name: "even", label: t("Even"), upTo: 1.5 },
  { name: "high", label: t("Heavy"), upTo: 3 },
  { name: "hot", label: t("Hot"), upTo: Number.POSITIVE_INFINITY },
];

export function queueMap(topic) {
  const mean = (topic.figures?.in.messagesPerSecond ?? 0) / Math.max(1, writeQueuesOf(topic));
  const legend = html`<ul class="heats">${HEATS.map((heat) => html`<li class=${heat.name}>${heat.label}</li>`)}</ul>`;
  return card(
    {
      title: t("Queues"),
      note: t("Each shows its rate and the messages that it holds. Open one to read it."),
      actions: legend,
    },
    topic.brokers.map((on) => share(topic, on, mean)),
  );
}

function share(topic, on, mean) {
  const figures = topic.figures?.queues.filter((queue) => queue.broker === on.broker) ?? [];
  const total = Math.max(on.readQueues, on.writeQueues, figures.length);
  const shown = route.query.all ? total : Math.min(total, FIRST_SHOWN);
  const tiles = Array.from({ length: shown }, (_, number) => tile(topic, on, number, figures[number], mean));
  const traffic = on.error ? t("Offline") : rate(sum(figures, (queue) => queue.inPerSecond));
  const { readQueues, writeQueues } = intended(on);
  const counts =
    readQueues === writeQueues
      ? plural(writeQueues, "{n} queue", "{n} queues")
      : t("{readQueues} read, {writeQueues} write", { readQueues, writeQueues });
  const isFixed = topic.origin === "system" || isLeaving(on);
  const resize = () => resizeShare(topic, on);
  const denied = !may("administer", { topic: topic.name });
  return html`
    <div class="share">
      <div>
        ${on.error ? status(brokerLink(on.broker), "bad") : brokerLink(on.broker)}
        <div class="lesser">${counts} · ${traffic}</div>
        ${markOf(on)}
      </div>
      <div class="queues">
        ${tiles}
        ${shown < total ? html`<a href=${here({ all: true })}>${t("Show all {n}", { n: total })}</a>` : nothing}
      </div>
      ${isFixed ? nothing : button(t("Resize here"), resize, { kind: "quiet", denied })}
    </div>`;
}

/** Routes offer a broker that the topic is leaving as read-only, whatever the topic's permission. */
function markOf(on) {
  if (isLeaving(on)) {
    return badge(t("Leaving"), "info");
  }
  return on.perm === 6 ? nothing : badge(wordFor(PERMISSIONS, on.perm), "warn");
}

function tile(topic, on, number, figures, mean) {
  const { inPerSecond, messages } = figures ?? {};
  const heat = HEATS.find((each) => (inPerSecond ? inPerSecond / mean : 0) <= each.upTo);
  const goes = on.removal && number >= Math.max(on.removal.readQueuesAfter, on.removal.writeQueuesAfter);
  const label = t("Queue {number} on {broker}: {rate}, {messages} messages", {
    number,
    broker: on.broker,
    rate: rate(inPerSecond),
    messages: count(messages),
  });
  return html`
    <a class="queue ${figures ? heat.name : "unknown"} ${goes ? "leaving" : ""}" aria-label=${label} title=${label}
      href=${href("messages", { topic: topic.name, by: "offset", broker: on.broker, queue: number })}>
      <small>#${number}</small><strong>${goes ? t("Leaving") : rate(inPerSecond)}</strong>
      <small>${amount(messages)}</small>
    </a>`;
}
