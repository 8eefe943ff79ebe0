import { sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html, nothing } from "../../core/view.js";
import { badge, button, empty } from "../../ui/parts.js";
import { sendMessage } from "../messages/send.js";

export const TEMPLATE = "TBW102";

export const ORIGINS = { automatic: t("Automatic"), manual: t("Manual"), approved: t("Approved"), system: t("System") };

export const PERMISSIONS = { 6: t("Read and write"), 4: t("Read only"), 2: t("Write only"), 0: t("Disabled") };

export const writeQueuesOf = (topic) => sum(topic.brokers, (on) => on.writeQueues);

/** What is out of the ordinary about a topic. */
export function topicMarks({ wild, skewed, brokers }) {
  return html`
    ${wild ? badge(t("Wild"), "bad", t("It is not in the baseline.")) : nothing}
    ${skewed ? badge(t("Skewed"), "warn", t("One queue takes far more than the others.")) : nothing}
    ${brokers.some((on) => on.removal) ? badge(t("Shrinking"), "info") : nothing}`;
}

export function noTopics() {
  return empty(
    t("No topics yet"),
    t("The first message that is sent to a topic creates it."),
    button(t("Send a message"), sendMessage, { symbol: "send" }),
  );
}
