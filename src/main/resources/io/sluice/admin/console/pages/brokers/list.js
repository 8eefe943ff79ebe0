import { count, largest, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html } from "../../core/view.js";
import { brokerLink } from "../../ui/links.js";
import { page, tabs } from "../../ui/page.js";
import { card, empty, loaded, meter, stacked } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { clients } from "./clients.js";
import { nodes } from "./nodes.js";
import { brokerState, diskMeter, watchBrokers } from "./parts.js";
import { rebalancePlan } from "./rebalance.js";
import { removals } from "./removals.js";
import { replicaCount, underReplicated } from "./replicas.js";

export function brokersPage() {
  return page(
    { title: t("Brokers") },
    tabs([
      { id: "brokers", label: t("Brokers"), draw: () => html`${brokers()}${removals()}${nodes()}` },
      { id: "rebalance", label: t("Balance"), draw: rebalancePlan },
      { id: "clients", label: t("Clients"), draw: clients },
    ]),
  );
}

function brokers() {
  const none = empty(t("No brokers yet"), t("Start a node with the broker role, and it registers itself."));
  return card(
    {},
    loaded(watchBrokers(), ({ items }) =>
      items.length > 0 ? html`${underReplicated(items)}${brokerTable(items)}` : none,
    ),
  );
}

function brokerTable(all) {
  const mostQueues = largest(all, (broker) => broker.queues);
  const hasSeveralClusters = all.some((broker) => broker.cluster !== all[0].cluster);
  return table(
    all,
    [
      { title: t("Broker"), cell: (broker) => stacked(brokerLink(broker.name), broker.address) },
      { title: t("State"), cell: (broker) => stacked(brokerState(broker), replicaCount(broker)) },
      hasSeveralClusters && { title: t("Cluster"), minor: true, cell: (broker) => broker.cluster },
      { title: t("Queues"), kind: "number", cell: (broker) => meter(count(broker.queues), broker.queues, mostQueues) },
      { title: t("In"), kind: "number", cell: (broker) => rate(broker.activity?.in.messagesPerSecond) },
      { title: t("Out"), kind: "number", cell: (broker) => rate(broker.activity?.out.messagesPerSecond) },
      { title: t("Connections"), kind: "number", minor: true, cell: (broker) => count(broker.activity?.connections) },
      { title: t("Disk"), kind: "number", cell: diskMeter },
    ],
    { stacks: true },
  );
}
