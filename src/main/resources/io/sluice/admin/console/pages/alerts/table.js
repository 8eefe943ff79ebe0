import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html, nothing } from "../../core/view.js";
import { brokerLink, groupLink, joined, topicLink } from "../../ui/links.js";
import { empty, orDash, stacked, status, when, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { ALERT_KINDS, translateAlert } from "./kinds.js";

/** Where a group's page has the cause. */
const GROUP_TABS = { "dead-letters": "dead-letters", "duplicate-member": "members", "subscriptions-differ": "members" };

export function alertTable(alerts) {
  return table(
    alerts,
    [
      { title: t("Alert"), cell: kindOf },
      { title: t("About"), cell: subjectsOf },
      { title: t("Detail"), kind: "wide", cell: detailOf },
      { title: t("Raised"), minor: true, cell: (alert) => when(alert.raisedAt) },
      alerts[0].clearedAt && { title: t("Cleared"), cell: (alert) => when(alert.clearedAt) },
    ],
    { stacks: true },
  );
}

/** One row for each kind, so that many of one do not hide the others. */
export function foldedAlerts(folds) {
  return alertTable(folds.map(({ first, count }) => ({ ...first, others: count - 1 })));
}

function detailOf(alert) {
  const translated = translateAlert(alert);
  const others =
    alert.others > 0
      ? html`<a href=${href("alerts", { kind: alert.kind })}>${t("{n} more of this kind", { n: alert.others })}</a>`
      : nothing;
  const names = translated && alert.missingBrokers?.join(", ");
  const gap = names && t("It lacks the share of {names}.", { names });
  return stacked(html`${translated ?? alert.message}${gap} ${others}`, translated && alert.message);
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
