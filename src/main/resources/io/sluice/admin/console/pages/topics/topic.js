import { watch } from "../../core/data.js";
import { amount, bytes, count, dateTime, largest, rate } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { may } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { groupLink } from "../../ui/links.js";
import { page, tabs } from "../../ui/page.js";
import {
  adminButton,
  badge,
  button,
  card,
  empty,
  facts,
  lagMeter,
  loaded,
  notice,
  partial,
  stats,
  unreachable,
  wordFor,
} from "../../ui/parts.js";
import { factsOf, TOPIC_SETTINGS } from "../../ui/settings.js";
import { table } from "../../ui/table.js";
import { flowStat, watchBrokers } from "../brokers/parts.js";
import { removals } from "../brokers/removals.js";
import { addToBaseline } from "../governance/baseline.js";
import { sendButton } from "../messages/send.js";
import { explanation } from "./explanation.js";
import { deleteTopic, editTopic, moveTopic, resizeTopic } from "./forms.js";
import { ORIGINS, sharesOf, topicMarks, writeQueuesOf } from "./parts.js";
import { queueMap } from "./queues.js";

export function topicPage(name) {
  const [, kind, group] = name.match(/^%(DLQ|RETRY)%(.+)$/) ?? [];
  return group ? groupTopicPage(name, kind, group) : ownTopicPage(name);
}

/** A group's retries and dead letters can be read as topics, but have no record of their own. */
function groupTopicPage(name, kind, group) {
  const [text, tab] =
    kind === "DLQ"
      ? [t("It holds this group's dead letters."), "dead-letters"]
      : [t("It holds this group's retries."), "lag"];
  return page(
    { title: name, parent: [t("Topics"), href("topics")], badges: badge(ORIGINS.system), actions: browseLink(name) },
    loaded(watch(path`groups/${group}`), () => card({}, empty(t("Part of a group"), text, groupLink(group, { tab })))),
  );
}

function browseLink(topic) {
  return html`<a class="button primary" href=${href("messages", { topic })}>${t("Browse messages")}</a>`;
}

function ownTopicPage(name) {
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
  const denied = !may("administer", { topic: topic.name });
  const changes = html`
    ${button(t("Resize"), () => resizeTopic(topic), { denied })}
    ${button(t("Move"), () => moveTopic(topic, brokers), { disabled: brokers.length < 2, denied })}
    ${button(t("Edit"), () => editTopic(topic), { denied })}
    ${button(t("Delete"), () => deleteTopic(topic), { kind: "danger", denied })}`;
  return html`
    ${topic.origin === "system" ? nothing : changes}
    ${sendButton(t("Send"), topic.name)}
    ${browseLink(topic.name)}`;
}

function details(topic) {
  const { name, figures } = topic;
  const silent = figures?.missingBrokers ?? topic.brokers.filter((on) => on.error);
  const size = figures && silent.length === 0 ? t("About {size}", { size: bytes(figures.estimatedBytes) }) : "";
  const adopt = adminButton(t("Add to the baseline"), () => addToBaseline([name]));
  const wild = notice("warn", t("This topic is wild: it exists, but the baseline does not list it."), adopt);
  return html`
    ${topic.wild ? wild : nothing}
    ${unreachable(silent)}
    ${stats([
      flowStat(t("In"), figures?.in, silent),
      flowStat(t("Out"), figures?.out, silent),
      [t("Backlog"), partial(amount, figures?.backlog, silent), t("Of the slowest group")],
      [t("Messages"), partial(amount, figures?.messages, silent), size],
      [t("Queues"), count(writeQueuesOf(topic)), plural(sharesOf(topic).length, "On {n} broker", "On {n} brokers")],
    ])}
    ${tabs([
      {
        id: "queues",
        label: t("Queues"),
        draw: () => html`${queueMap(topic)}${removals({ topic: name })}${about(topic, silent)}`,
      },
      { id: "groups", label: t("Groups"), count: topic.subscribers.length, draw: () => groups(topic) },
      { id: "origin", label: t("How it came to be"), draw: () => explanation(name) },
    ])}`;
}

function about(topic, silent) {
  const { figures } = topic;
  return card(
    { title: t("Details") },
    facts([
      ...factsOf(TOPIC_SETTINGS, topic),
      [t("In the log"), partial(bytes, figures?.logBytes, silent)],
      [t("In the archive"), partial(bytes, figures?.archiveBytes, silent)],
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
      {
        title: t("Out"),
        kind: "number",
        cell: (row) => partial(rate, row.out?.messagesPerSecond, figures?.missingBrokers),
      },
      { title: t("Lag"), kind: "number", cell: (row) => lagMeter(row.backlog, most, figures?.missingBrokers) },
    ]),
  );
}
