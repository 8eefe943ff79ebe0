import { amount, bytes, count, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { route } from "../../core/router.js";
import { isViewer } from "../../core/session.js";
import { html } from "../../core/view.js";
import { topicLink } from "../../ui/links.js";
import { filterChip, filterMenu, filterSwitch, listing, searchBox, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { button, card, orDash, partial, stacked, unreachable, when, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { watchBrokers } from "../brokers/parts.js";
import { fileRequest } from "../governance/requests.js";
import { createTopic } from "./forms.js";
import { noTopics, ORIGINS, topicMarks, writeQueuesOf } from "./parts.js";

const figure = (title, sort, format, valueIn, minor) => ({
  title,
  sort,
  minor,
  kind: "number",
  cell: ({ figures }) => partial(format, figures && valueIn(figures), figures?.missingBrokers),
});

const COLUMNS = [
  {
    title: t("Topic"),
    kind: "wide",
    sort: "name",
    cell: (topic) => stacked(html`${topicLink(topic.name)} ${topicMarks(topic)}`, topic.description),
  },
  { title: t("Origin"), minor: true, cell: (topic) => wordFor(ORIGINS, topic.origin) },
  { title: t("Owners"), kind: "value", minor: true, cell: (topic) => orDash(topic.owners.join(", ")) },
  { title: t("Queues"), kind: "number", minor: true, cell: (topic) => count(writeQueuesOf(topic)) },
  figure(t("In"), "in", rate, (figures) => figures.in.messagesPerSecond),
  figure(t("Out"), "out", rate, (figures) => figures.out.messagesPerSecond, true),
  figure(t("Backlog"), "backlog", amount, (figures) => figures.backlog),
  figure(t("Size"), "size", bytes, (figures) => figures.estimatedBytes, true),
  { title: t("Created"), sort: "created", minor: true, cell: (topic) => when(topic.createdAt) },
];

export function topicsPage() {
  const brokers = watchBrokers();
  const create = () => createTopic(brokers.data?.items);
  const denied = isViewer();
  const actions = html`
    ${button(t("Request a topic"), fileRequest, { denied })}
    ${button(t("Create a topic"), create, { kind: "primary", symbol: "plus", denied })}`;
  const filters = toolbar(
    searchBox(t("Search topics")),
    searchBox(t("Owner"), "ownerSearch"),
    filterMenu("origin", t("Any origin"), ORIGINS),
    filterSwitch("wild", t("Only wild")),
    filterChip("broker", t("Broker")),
    filterChip("label", t("Label")),
  );
  const list = listing({
    path: "topics",
    filters: ["q", "ownerSearch", "origin", "wild", "broker", "label"],
    query: { sort: route.query.sort, system: route.query.origin === "system" },
    draw: topicTable,
    none: noTopics(),
  });
  return page({ title: t("Topics"), actions }, card({}, html`${filters}${list}`));
}

function topicTable(topics) {
  return html`
    ${unreachable(topics.flatMap((topic) => topic.brokers.filter((on) => on.error)))}
    ${table(topics, COLUMNS, { key: (topic) => topic.id, tone: toneOf })}`;
}

function toneOf({ wild, skewed }) {
  return (wild && "bad") || (skewed && "warn");
}
