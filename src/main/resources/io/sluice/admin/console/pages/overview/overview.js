import { watch } from "../../core/data.js";
import { amount, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html, nothing } from "../../core/view.js";
import { groupLink, topicLink } from "../../ui/links.js";
import { page } from "../../ui/page.js";
import { badge, card, empty, lagMeter, loaded, meter, partial } from "../../ui/parts.js";
import { openAlerts } from "../../ui/shell.js";
import { table } from "../../ui/table.js";
import { foldedAlerts, noAlerts } from "../alerts/table.js";
import { brokerCharts } from "../brokers/charts.js";
import { noTopics } from "../topics/parts.js";
import { clusterPicture } from "./picture.js";

const TOP = 5;

export function overviewPage() {
  const alerts = openAlerts();
  return page(
    { title: t("Overview"), badges: health(alerts.data?.items.map((fold) => fold.first)) },
    html`
      ${clusterPicture()}
      ${brokerCharts()}
      ${card(
        { title: t("Open alerts"), actions: more("alerts") },
        loaded(alerts, ({ items }) => (items.length > 0 ? foldedAlerts(items) : noAlerts())),
      )}
      <div class="columns">${busiestTopics()}${slowestGroups()}</div>`,
  );
}

const isCritical = (alert) => alert.severity === "critical";

function health(alerts) {
  if (!alerts) {
    return nothing;
  }
  if (alerts.some(isCritical)) {
    return badge(t("Needs attention"), "bad");
  }
  return alerts.length > 0 ? badge(t("Has warnings"), "warn") : badge(t("Healthy"), "good");
}

function busiestTopics() {
  const draw = (topics) => {
    const perSecond = (topic) => topic.figures?.in.messagesPerSecond;
    return table(topics, [
      { title: t("Topic"), cell: (topic) => topicLink(topic.name) },
      {
        title: t("In"),
        kind: "number",
        cell: (topic) =>
          meter(partial(rate, perSecond(topic), topic.figures?.missingBrokers), perSecond(topic), perSecond(topics[0])),
      },
      {
        title: t("Backlog"),
        kind: "number",
        cell: (topic) => partial(amount, topic.figures?.backlog, topic.figures?.missingBrokers),
      },
    ]);
  };
  return card(
    { title: t("Busiest topics"), actions: more("topics", { sort: "in" }) },
    loaded(watch("topics", { sort: "in", system: false, limit: TOP }), ({ items }) =>
      items.length > 0 ? draw(items) : noTopics(),
    ),
  );
}

function slowestGroups() {
  const draw = (rows) =>
    table(rows, [
      { title: t("Group"), cell: (row) => groupLink(row.group.name) },
      {
        title: t("Lag"),
        kind: "number",
        cell: (row) => lagMeter(row.backlog, rows[0].backlog, row.missingBrokers),
      },
      { title: t("Out"), kind: "number", cell: (row) => partial(rate, row.out.messagesPerSecond, row.missingBrokers) },
    ]);
  return card(
    { title: t("Groups furthest behind"), actions: more("groups", { sort: "backlog" }) },
    loaded(watch("backlogs", { sort: "backlog", limit: TOP }), ({ items }) =>
      items.length > 0 ? draw(items) : empty(t("No groups yet"), t("Start a consumer, and its group appears here.")),
    ),
  );
}

function more(section, query) {
  return html`<a href=${href(section, query)}>${t("See all")}</a>`;
}
