// How far a group is behind: over the last hour, and now in each queue of one of its topics.
import { watch } from "../../core/data.js";
import { amount, count, duration, largest, sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, here, href, route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { chart } from "../../ui/chart.js";
import { topicLink } from "../../ui/links.js";
import { localListing } from "../../ui/listing.js";
import { badge, card, code, empty, groupButton, lagMeter, loaded, orDash } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { pauseQueueButton, pauseSubscriptionButton } from "./pause.js";
import { resetOffsets } from "./reset.js";
import { subscribe } from "./subscription.js";

const CHART = {
  title: t("Lag in the last hour"),
  format: amount,
  series: [{ label: t("Lag"), key: "lag", color: "amber" }],
};

export function lagTab(group, lag) {
  const { subscriptions } = group;
  if (subscriptions.length === 0) {
    const action = groupButton(group, t("Subscribe"), () => subscribe(group));
    return card({}, empty(t("It reads no topic yet"), t("Start a consumer, or subscribe it to a topic now."), action));
  }
  const chosen = subscriptions.find((each) => each.topic === route.query.topic) ?? subscriptions[0];
  return html`
    ${chart(CHART, watch(path`groups/${group.name}/history`).data)}
    ${loaded(lag, ({ queues, unreachable: silent }) => {
      const byTopic = Map.groupBy(queues, (queue) => queue.topic);
      const queuesOf = ({ topic }) => byTopic.get(topic) ?? [];
      return html`
        ${subscriptions.length > 1 ? topics(subscriptions, chosen, queuesOf, silent) : nothing}
        ${queueCard(group, chosen, queuesOf(chosen))}`;
    })}`;
}

function topics(subscriptions, chosen, queuesOf, silent) {
  const target = ({ topic }) => here({ topic, cursor: undefined });
  const lagOf = (each) => sum(queuesOf(each), (queue) => queue.lag);
  const most = largest(subscriptions, lagOf);
  const name = (each) => html`<a class="name" href=${target(each)}>${each.topic}</a> ${pausedMark(each.settings)}`;
  return card(
    {},
    table(
      subscriptions,
      [
        { title: t("Topic"), kind: "wide", cell: name },
        { title: t("Lag"), kind: "number", cell: (each) => lagMeter(lagOf(each), most, silent) },
      ],
      { tone: (each) => each === chosen && "info", open: (each) => go(target(each)) },
    ),
  );
}

function queueCard(group, subscription, queues) {
  const { topic } = subscription;
  const most = largest(queues, (queue) => queue.lag);
  const unread = ({ broker, queue, offset }) =>
    html`<a href=${href("messages", { topic, by: "offset", broker, queue, offset })}>${count(offset)}</a>`;
  const actions = (queue) => html`
    ${pauseQueueButton(group, subscription, queue)}
    ${groupButton(group, t("Reset"), () => resetOffsets(group, topic, queue), { kind: "quiet" })}`;
  const columns = [
    { title: t("Queue"), cell: (queue) => html`${queue.broker} #${queue.queue} ${pausedMark(queue)}` },
    group.mode === "broadcast" && { title: t("Member"), cell: (queue) => orDash(queue.member) },
    group.mode !== "shared" && {
      title: t("Read by"),
      kind: "glimpse",
      minor: true,
      cell: (queue) => code(queue.owner),
    },
    { title: t("Offset"), kind: "number", minor: true, cell: unread },
    { title: t("End"), kind: "number", minor: true, cell: (queue) => count(queue.endOffset) },
    queues.some((queue) => queue.skipped > 0) && {
      title: t("Expired unread"),
      kind: "number",
      cell: (queue) => count(queue.skipped),
    },
    {
      title: t("Oldest unread"),
      kind: "number",
      minor: true,
      cell: (queue) => orDash(queue.lag > 0 ? duration(queue.ageMs) : ""),
    },
    group.mode === "shared" && { title: t("Leased"), kind: "number", cell: (queue) => count(queue.leased) },
    { title: t("Lag"), kind: "number", cell: (queue) => lagMeter(queue.lag, most) },
    actionsColumn(actions),
  ];
  return card(
    {
      title: t("Queues"),
      note: html`${topicLink(topic)} ${pausedMark(subscription.settings)}`,
      actions: [
        pauseSubscriptionButton(group, subscription),
        groupButton(group, t("Reset offsets"), () => resetOffsets(group, topic)),
      ],
    },
    localListing(queues, (rows) => table(rows, columns)),
  );
}

function pausedMark({ paused }) {
  return paused ? badge(t("Paused"), "warn") : nothing;
}
