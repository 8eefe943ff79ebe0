import { language, t } from "../../core/i18n.js";

/** Each has its label, and what it means in terms of an alert's fields. */
const KINDS = {
  "broker-unreachable": [
    t("Broker unreachable"),
    (a) => t("{broker} does not answer. Check its node and the network.", a),
  ],
  "no-master": [t("No master"), (a) => t("{broker} has no master, so its queues are down.", a)],
  "too-few-replicas": [
    t("Too few replicas"),
    (a) => t("{broker} refuses sends, because too few of its replicas are in sync.", a),
  ],
  "replica-behind": [t("Replica behind"), (a) => t("{broker} has fewer replicas in sync than it should.", a)],
  "log-stopped": [
    t("Log stopped"),
    () => t("The log has stopped, so sends are refused. Check the disk, and restart the node."),
  ],
  "proxy-failing": [t("Proxy failing"), () => t("Messages cannot be posted to a proxy group's URL.")],
  "archive-failing": [
    t("Archive failing"),
    () => t("The archive is down, slow or refuses this node. The log is kept meanwhile."),
  ],
  "disk-filling": [t("Disk filling"), () => t("The disk is filling. Free some space, or shorten retention.")],
  "disk-full": [t("Disk full"), () => t("The disk is full. Free some space, or shorten retention.")],
  "data-lost": [t("Data lost"), () => t("Stored data is damaged, and could not be repaired.")],
  "redundant-damage": [t("Damage repaired"), () => t("Stored data was damaged, and nothing was lost. Check the disk.")],
  "torn-tail": [t("Torn write"), () => t("A write that was never acknowledged was cut off at the start.")],
  "clock-jump": [t("Clock jump"), () => t("The system clock has jumped. Check the machine's time service.")],
  "no-quorum": [t("No quorum"), () => t("Nothing can be changed while most voters cannot be reached.")],
  "voters-at-risk": [t("Voters at risk"), () => t("Some voters cannot be reached, or their number is even.")],
  "group-lag": [t("Group lagging"), (a) => t("The group {group} is {count} messages behind in {topic}.", a)],
  "dead-letters": [t("Dead letters"), (a) => t("The group {group} has {count} dead letters.", a)],
  "messages-skipped": [t("Messages skipped"), (a) => t("The group {group} has missed {count} messages of {topic}.", a)],
  "stuck-transactions": [t("Stuck transactions"), (a) => t("No producer has decided {count} transactions.", a)],
  "no-consumers": [
    t("No consumers"),
    (a) => t("The group {group} has no members, and is {count} messages behind in {topic}.", a),
  ],
  "duplicate-member": [
    t("Duplicate member"),
    (a) => t("Two members of the group {group} have the same id or name.", a),
  ],
  "subscriptions-differ": [
    t("Subscriptions differ"),
    (a) => t("The members of the group {group} subscribe differently.", a),
  ],
  "webhook-failing": [t("Webhook failing"), () => t("Alerts cannot be posted to the webhook.")],
  "skewed-topic": [
    t("Skewed topic"),
    (a) => t("One queue of {topic} takes far more than the others. Look at its keys.", a),
  ],
  "hot-topic": [t("Hot topic"), (a) => t("{topic} takes {count} messages a second. Add queues.", a)],
  "wild-topic": [t("Wild topic"), (a) => t("{topic} is not in the baseline. Add it, or delete it.", a)],
};

export const ALERT_KINDS = Object.fromEntries(Object.entries(KINDS).map(([kind, [label]]) => [kind, label]));

/** Undefined where the node's own English will do. */
export function translateAlert(alert) {
  return language === "en" ? undefined : KINDS[alert.kind]?.[1](alert);
}
