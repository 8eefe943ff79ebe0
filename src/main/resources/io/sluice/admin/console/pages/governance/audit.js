import { dateTime } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html, repeat } from "../../core/view.js";
import { filterChip, filterMenu, filterTime, listing, searchBox, toolbar } from "../../ui/listing.js";
import { card, empty, wordFor } from "../../ui/parts.js";
import { differencesOf } from "../../ui/preview.js";

const ACTIONS = {
  deny: t("Denied"),
  "create-user": t("User created"),
  "change-user": t("User changed"),
  "delete-user": t("User deleted"),
  "issue-token": t("Token issued"),
  "revoke-token": t("Token revoked"),
  "change-quota": t("Quota changed"),
  "create-topic": t("Topic created"),
  "change-topic": t("Topic changed"),
  "delete-topic": t("Topic deleted"),
  "request-topic": t("Topic requested"),
  "approve-request": t("Request approved"),
  "reject-request": t("Request rejected"),
  "delete-request": t("Request forgotten"),
  "change-rule": t("Rule set"),
  "delete-rule": t("Rule deleted"),
  "change-template": t("Template set"),
  "delete-template": t("Template deleted"),
  "change-limits": t("Limits changed"),
  "change-baseline": t("Baseline changed"),
  "change-alerting": t("Thresholds changed"),
  "remove-queues": t("Queues removed"),
  rebalance: t("Brokers rebalanced"),
  "create-group": t("Group created"),
  "change-group": t("Group changed"),
  "delete-group": t("Group deleted"),
  "rebalance-group": t("Group rebalanced"),
  "evict-member": t("Member evicted"),
  subscribe: t("Subscribed"),
  "change-subscription": t("Subscription changed"),
  unsubscribe: t("Unsubscribed"),
  "reset-offsets": t("Offsets reset"),
  "commit-transactions": t("Transactions committed"),
  "roll-back-transactions": t("Transactions rolled back"),
  "resend-dead-letters": t("Dead letters resent"),
  "discard-dead-letters": t("Dead letters discarded"),
  "register-broker": t("Broker registered"),
  "change-broker": t("Broker changed"),
  "drain-broker": t("Broker drained"),
  "remove-broker": t("Broker removed"),
  "elect-master": t("Master elected"),
  "choose-master": t("Master chosen"),
  "change-in-sync": t("In-sync replicas changed"),
  "place-replicas": t("Replicas placed"),
  "apply-settings": t("A node's settings applied"),
  "change-settings": t("Settings changed"),
  "join-cluster": t("Node joined"),
  "change-vote": t("Vote changed"),
  "drain-node": t("Node drained or undrained"),
  "report-condition": t("Node's condition reported"),
  "remove-node": t("Node removed"),
};

export function auditTab() {
  const controls = toolbar(
    searchBox(t("Search changes")),
    searchBox(t("Who"), "actor"),
    filterMenu("action", t("Any action"), ACTIONS),
    html`<div class="actions">${filterTime("from", t("From"))}${filterTime("to", t("Until"))}</div>`,
    filterChip("subject", t("About")),
  );
  const list = listing({
    path: "audit",
    filters: ["q", "actor", "action", "from", "to", "subject"],
    draw: auditTrail,
    none: empty(t("Nothing has changed yet"), t("Create a topic, and see here who did it and why.")),
  });
  return card({}, html`${controls}${list}`);
}

export function auditTrail(entries) {
  return html`<ol class="trail">${repeat(entries, (entry) => entry.index, drawEntry)}</ol>`;
}

function drawEntry({ at, action, subject, summary, reason, actor, address, differences }) {
  const tone = /^(delete|remove|discard|reject|unsubscribe)/.test(action) ? "bad" : "info";
  return html`
    <li class=${tone}>
      <time datetime=${at}>${dateTime(at)}</time>
      <div>
        <h3>${wordFor(ACTIONS, action)} <a href=${href("governance", { tab: "audit", subject })}>${subject}</a></h3>
        <p>${summary}</p>
        ${reason && html`<blockquote>${reason}</blockquote>`}
        <p class="lesser">${[actor, address].filter(Boolean).join(" · ")}</p>
        ${differencesOf(differences, false)}
      </div>
    </li>`;
}
