// The fields that topics, templates and requests have in common.
import { t } from "../../core/i18n.js";
import { choice, number, several, text } from "../../ui/fields.js";
import { PERMISSIONS } from "./parts.js";

export const NAME_ERRORS = ["INVALID_NAME", "RESERVED_NAME", "TOPIC_EXISTS", "GROUP_EXISTS", "ALREADY_EXISTS"];

export const nameField = text("name", t("Name"), { required: true, blamedFor: NAME_ERRORS });

export const permissionField = choice("perm", t("Permission"), { half: true, words: PERMISSIONS, read: Number });

export function countFields(options) {
  return [
    number("readQueues", t("Read queues"), { half: true, ...options }),
    number("writeQueues", t("Write queues"), { half: true, ...options }),
  ];
}

/** A menu of the ways to say how many queues, and the fields of the one that is chosen. `sizing` is not for the API. */
export function sizeFields(firstWays = {}) {
  const words = {
    ...firstWays,
    each: t("Queues on each broker"),
    total: t("Queues in all"),
    volume: t("By daily volume"),
    apart: t("Read and write queues apart"),
  };
  const only = (way) => ({ half: true, required: true, when: (entered) => entered.sizing === way });
  return [
    choice("sizing", t("Size"), { words, half: true }),
    number("queues", t("Queues"), { ...only("each"), blamedFor: ["readQueues", "writeQueues"] }),
    number("totalQueues", t("Queues"), only("total")),
    number("messagesPerDay", t("Messages a day"), { ...only("volume"), hint: t("One queue for each million.") }),
    ...countFields(only("apart")),
  ];
}

export function brokersField(brokers, options) {
  const names = brokers.map((broker) => broker.name);
  return several("brokers", t("Brokers"), { names, blamedFor: ["NO_ELIGIBLE_BROKER"], ...options });
}

/** For a new topic. With one broker there is nothing to choose. */
export function placementFields(brokers = []) {
  return [
    ...sizeFields({ template: t("As the template says") }),
    brokers.length > 1 && brokersField(brokers, { hint: t("With none chosen, all that are eligible.") }),
  ];
}
