// How a group reads one topic.
import { ABSENT } from "../../core/api.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { choice, text } from "../../ui/fields.js";
import { patchOf, SUBSCRIPTION_SETTINGS } from "../../ui/settings.js";

export function subscribe(group) {
  const starts = { "": t("Where its clients choose"), earliest: t("The oldest message"), latest: t("The end") };
  change({
    title: t("Subscribe {name}", group),
    action: t("Subscribe"),
    fields: [
      text("topic", t("Topic"), {
        required: true,
        suggest: "topics",
        blamedFor: ["NO_SUCH_TOPIC", "INVALID_NAME", "ALREADY_EXISTS"],
      }),
      choice("start", t("Start at"), { words: starts }),
    ],
    request: ({ topic, start }) => ({ method: "PUT", path: pathOf(group, topic), body: { start }, version: ABSENT }),
    done: () => t("Saved."),
  });
}

export function editSubscription(group, { topic, settings, version }) {
  change({
    title: t("How {group} reads {topic}", { group: group.name, topic }),
    note: t("Running consumers follow within a second."),
    action: t("Save"),
    values: settings,
    fields: SUBSCRIPTION_SETTINGS,
    request: (_, changes) => ({ method: "PATCH", path: pathOf(group, topic), body: patchOf(changes), version }),
    done: () => t("Saved."),
  });
}

export function unsubscribe(group, { topic, version }) {
  change({
    title: t("Unsubscribe from {topic}", { topic }),
    note: t("The group's offsets in this topic are forgotten."),
    action: t("Unsubscribe"),
    danger: true,
    destroysTraffic: true,
    request: () => ({ method: "DELETE", path: pathOf(group, topic), version }),
    done: () => t("Saved."),
  });
}

function pathOf(group, topic) {
  return path`groups/${group.name}/subscriptions/${topic}`;
}
