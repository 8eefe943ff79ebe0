import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html } from "../../core/view.js";
import { brokerLink, groupLink, joined, topicLink } from "../../ui/links.js";
import { empty, orDash, status, when, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

export const ALERT_KINDS = {
  "broker-unreachable": t("Broker unreachable"),
  "log-stopped": t("Log stopped"),
  "disk-filling": t("Disk filling"),
  "disk-full": t("Disk full"),
  "data-lost": t("Data lost"),
  "redundant-damage": t("Damage repaired"),
  "torn-tail": t("Torn write"),
  "clock-jump": t("Clock jump"),
  "no-quorum": t("No quorum"),
  "voters-at-risk": t("Voters at risk"),
  "group-lag": t("Group lagging"),
  "dead-letters": t("Dead letters"),
  "messages-skipped": t("Messages skipped"),
  "stuck-transactions": t("Stuck transactions"),
  "no-consumers": t("No consumers"),
  "duplicate-member": t("Duplicate member"),
  "subscriptions-differ": t("Subscriptions differ"),
  "proxy-failing": t("Proxy failing"),
  "wild-topic": t("Wild topic"),
  "skewed-topic": t("Skewed topic"),
  "hot-topic": t("Hot topic"),
  "webhook-failing": t("Webhook failing"),
};

/** Where a group's page has the cause. */
const GROUP_TABS = { "dead-letters": "dead-letters", "duplicate-member": "members", "subscriptions-differ": "members" };

export function alertTable(alerts) {
  return table(
    alerts,
    [
      { title: t("Alert"), cell: kindOf },
      { title: t("About"), cell: subjectsOf },
      { title: t("Detail"), kind: "wide", cell: (alert) => alert.message },
      { title: t("Raised"), minor: true, cell: (alert) => when(alert.raisedAt) },
      alerts[0].clearedAt && { title: t("Cleared"), cell: (alert) => when(alert.clearedAt) },
    ],
    { stacks: true },
  );
}

export function noAlerts() {
  return empty(t("Nothing needs you"), t("Alerts about brokers, disks, topics and groups appear here."));
}

function kindOf({ kind, severity, clearedAt }) {
  const [tone, label] = severity === "critical" ? ["bad", t("Critical")] : ["warn", t("Warning")];
  return status(html`<span class="unseen">${label}</span>${wordFor(ALERT_KINDS, kind)}`, clearedAt ? "" : tone);
}

function subjectsOf({ kind, group, topic, broker }) {
  const links = [
    group && groupLink(group, { tab: GROUP_TABS[kind] }),
    topic && topicLink(topic),
    broker && brokerLink(broker),
    kind === "stuck-transactions" && html`<a href=${href("transactions", { stuck: true })}>${t("Transactions")}</a>`,
  ];
  return orDash(joined(links.filter(Boolean)));
}
