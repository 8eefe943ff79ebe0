import { watch } from "../../core/data.js";
import { amount, bytes, count, dateTime, largest, rate } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { groupLink } from "../../ui/links.js";
import { page, tabs } from "../../ui/page.js";
import {
  badge,
  button,
  card,
  empty,
  facts,
  lagMeter,
  loaded,
  notice,
  stats,
  unreachable,
  wordFor,
} from "../../ui/parts.js";
import { factsOf, TOPIC_SETTINGS } from "../../ui/settings.js";
import { table } from "../../ui/table.js";
import { flowStat, watchBrokers } from "../brokers/parts.js";
import { removals } from "../brokers/removals.js";
import { addToBaseline } from "../governance/baseline.js";
import { sendMessage } from "../messages/send.js";
import { explanation } from "./explanation.js";
import { deleteTopic, editTopic, moveTopic, resizeTopic } from "./forms.js";
import { ORIGINS, topicMarks, writeQueuesOf } from "./parts.js";
import { queueMap } from "./queues.js";

export function topicPage(name) {
  const resource = watch(path`topics/${name}`);
  const topic = resource.data;
  const head = { title: name, parent: [t("Topics"), href("topics")] };
  if (resource.error?.code === "NO_SUCH_TOPIC") {
    return page({ ...head, badges: badge(t("Does not exist"), "warn") }, explanation(name));
  }
  return page(
    {
      ...head,
      badges: topic && html`${badge(wordFor(ORIGINS, topic.origin))}${topicMarks(topic)}`,
      note: topic?.description,
      actions: topic && actions(topic),
    },
    loaded(resource, details),
  );
}

function actions(topic) {
  const brokers = watchBrokers().data?.items ?? [];
  const changes = html`
    ${button(t("Resize"), () => resizeTopic(topic))}
    ${button(t("Move"), () => moveTopic(topic, brokers), { disabled: brokers.length < 2 })}
    ${button(t("Edit"), () => editTopic(topic))}
    ${button(t("Delete"), () => deleteTopic(topic), { kind: "danger" })}`;
  return html`
    ${topic.origin === "system" ? nothing : changes}
    ${button(t("Send"), () => sendMessage(topic.name), { symbol: "send" })}
    <a class="button primary" href=${href("messages", { topic: topic.name })}>${t("Browse messages")}</a>`;
}

function details(topic) {
  const { name, figures } = topic;
  const adopt = button(t("Add to the baseline"), () => addToBaseline([name]));
  const wild = notice("warn", t("This topic is wild: it exists, but the baseline does not list it."), adopt);
  return html`
    ${topic.wild ? wild : nothing}
    ${unreachable(figures?.missingBrokers)}
    ${stats([
      flowStat(t("In"), figures?.in),
      flowStat(t("Out"), figures?.out),
      [t("Backlog"), amount(figures?.backlog), t("Of the slowest group")],
      [t("Messages"), amount(figures?.messages), t("About {size}", { size: bytes(figures?.estimatedBytes) })],
      [t("Queues"), count(writeQueuesOf(topic)), plural(topic.brokers.length, "On {n} broker", "On {n} brokers")],
    ])}
    ${tabs([
      {
        id: "queues",
        label: t("Queues"),
        draw: () => html`${queueMap(topic)}${removals({ topic: name })}${about(topic)}`,
      },
      { id: "groups", label: t("Groups"), count: topic.subscribers.length, draw: () => groups(topic) },
      { id: "origin", label: t("How it came to be"), draw: () => explanation(name) },
    ])}`;
}

function about(topic) {
  return card(
    { title: t("Details") },
    facts([
      ...factsOf(TOPIC_SETTINGS, topic),
      [t("Created"), dateTime(topic.createdAt)],
      [t("Created by"), topic.createdBy],
    ]),
  );
}

function groups({ name, subscribers, figures }) {
  const rows = figures?.groups ?? subscribers.map((group) => ({ group }));
  if (rows.length === 0) {
    const command = html`<code>bin/sluice consume ${name}</code>`;
    return card({}, empty(t("No group reads this topic"), t("Start a consumer, and its group appears here."), command));
  }
  const most = largest(rows, (row) => row.backlog);
  return card(
    {},
    table(rows, [
      { title: t("Group"), kind: "wide", cell: (row) => groupLink(row.group, { topic: name }) },
      { title: t("Out"), kind: "number", cell: (row) => rate(row.out?.messagesPerSecond) },
      { title: t("Lag"), kind: "number", cell: (row) => lagMeter(row.backlog, most) },
    ]),
  );
}
