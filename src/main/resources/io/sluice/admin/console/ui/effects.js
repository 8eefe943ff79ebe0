// What a change would cost, and why it passes something over. The node's English is worded anew by its kind.
import { language, t } from "../core/i18n.js";

const EFFECTS = {
  "messages-destroyed": (v) => t("{count} messages would be destroyed.", v),
  "group-offsets-lost": (v) => t("The group {subject} would lose its offsets, with {count} messages unread.", v),
  "topic-offsets-lost": (v) => t("Its offsets in {subject} would be lost, with {count} messages unread.", v),
  "retries-destroyed": (v) => t("{count} messages awaiting a retry would be destroyed.", v),
  "dead-letters-destroyed": (v) => t("{count} dead letters would be destroyed.", v),
  "queues-removed": (v) => t("The queues hold {count} messages, read or not, which would be destroyed.", v),
  "left-unread": (v) => t("The group {subject} would never get {count} messages.", v),
  "timers-destroyed": (v) => t("At least {count} delayed, retried or undecided messages would not be delivered.", v),
  "dead-letters-stranded": (v) => t("{count} dead letters could no longer be resent.", v),
  "transactions-committed": (v) => t("The messages of {count} transactions would be delivered.", v),
  "transactions-rolled-back": (v) => t("The messages of {count} transactions would be destroyed.", v),
  "last-copy": (v) => t("No other node is certain to have every message of {subject}.", v),
  "replica-may-lack": () => t("If its disk lost messages while it was stopped, they are gone for good."),
  "replica-lacks": () => t("The messages and offsets from after it fell behind would be gone for good."),
  "not-counted": (v) => t("What is on {subject} is not counted: it did not answer.", v),
  "left-alone": (v) => t("What is on {subject} is left as it is: it did not answer.", v),
  "already-committed": (v) => t("Already committed: {count} transactions.", v),
  "already-rolled-back": (v) => t("Already rolled back: {count} transactions.", v),
  "transactions-gone": (v) => t("Not found, or decided long ago: {count} transactions.", v),
  "dead-letters-gone": (v) => t("Already resent or discarded, or not found: {count} dead letters.", v),
  "dead-letters-not-resent": (v) => t("{count} stayed: their topic has left their broker, or is unsubscribed.", v),
  "none-match": () => t("There are none that match."),
};

export function describeEffect(effect) {
  return (language !== "en" && EFFECTS[effect.kind]?.(effect)) || effect.text;
}

/** For a dialog's `done`, after settling dead letters or transactions. `summary` says how many were. */
export function reportSettled(summary, { count, passedOver }) {
  const sentences = [count > 0 ? summary : t("Nothing was changed."), ...passedOver.map(describeEffect)];
  return passedOver.length > 0 ? { warning: sentences.join(" ") } : summary;
}
