// The plan that would even out the brokers' queues.
import { watch } from "../../core/data.js";
import { count, largest } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { brokerLink, topicLink } from "../../ui/links.js";
import { adminButton, card, empty, loaded, meter, notice } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** A plan goes through every topic. */
const PLAN_EVERY_MS = 30_000;

export function rebalancePlan() {
  return loaded(watch("rebalance", {}, { everyMs: PLAN_EVERY_MS }), (plan) => html`${loads(plan)}${moves(plan)}`);
}

function loads({ brokers, skew, skewAfter }) {
  const most = largest(brokers, (share) => Math.max(share.queues, share.queuesAfter));
  const bar = (queues) => meter(count(queues), queues, most);
  return card(
    {
      title: t("Queues on each broker"),
      note: t("The fullest has {skew} more than the emptiest, and would have {skewAfter} more.", { skew, skewAfter }),
    },
    table(brokers, [
      { title: t("Broker"), cell: (share) => brokerLink(share.broker) },
      { title: t("Cluster"), minor: true, cell: (share) => share.cluster },
      { title: t("Now"), kind: "number", cell: (share) => bar(share.queues) },
      { title: t("After"), kind: "number", cell: (share) => bar(share.queuesAfter) },
    ]),
  );
}

function moves(plan) {
  if (plan.moves.length === 0) {
    return card({}, empty(t("There is nothing to move"), t("Come back after you have added a broker.")));
  }
  return card(
    { title: t("Moves"), actions: adminButton(t("Apply the plan"), () => apply(plan), { kind: "primary" }) },
    html`
      ${plan.complete ? nothing : notice("warn", t("Another plan must follow this one."))}
      ${table(plan.moves, [
        { title: t("Topic"), cell: (move) => topicLink(move.topic) },
        { title: t("Leaves"), cell: (move) => move.from },
        { title: t("Move to"), cell: (move) => move.to },
        { title: t("Queues"), kind: "number", cell: (move) => count(move.queues) },
      ])}`,
  );
}

function apply({ plan }) {
  change({
    title: t("Apply the plan"),
    note: t("A key may go to another queue while its older messages are still unread."),
    action: t("Apply"),
    request: () => ({ method: "POST", path: "rebalance", body: { plan } }),
    done: () => t("The queues are moving."),
  });
}
