import { sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html, nothing } from "../../core/view.js";
import { badge, empty } from "../../ui/parts.js";
import { sendButton } from "../messages/send.js";

export const TEMPLATE = "TBW102";

export const ORIGINS = { automatic: t("Automatic"), manual: t("Manual"), approved: t("Approved"), system: t("System") };

export const PERMISSIONS = { 6: t("Read and write"), 4: t("Read only"), 2: t("Write only"), 0: t("Disabled") };

/** What a broker is to have, once a shrink there is over. */
export function intended(on) {
  const { removal } = on;
  return removal ? { ...on, readQueues: removal.readQueuesAfter, writeQueues: removal.writeQueuesAfter } : on;
}

export const isLeaving = ({ removal }) => removal?.readQueuesAfter === 0 && removal.writeQueuesAfter === 0;

/** The topic on the brokers where it stays. Figures and forms go by this, so that a move does not distort them. */
export const sharesOf = (topic) => topic.brokers.filter((on) => !isLeaving(on)).map(intended);

export const writeQueuesOf = (topic) => sum(sharesOf(topic), (on) => on.writeQueues);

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
    sendButton(t("Send a message")),
  );
}
