// What a first send to an unknown topic does.

import { watch } from "../../core/data.js";
import { count } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { isAdmin } from "../../core/session.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { choice, flag, number } from "../../ui/fields.js";
import { adminButton, card, facts, loaded, meter, status, wordFor } from "../../ui/parts.js";
import { TEMPLATE } from "../topics/parts.js";
import { rules } from "./rules.js";
import { templates } from "./templates.js";

const QUEUE_RULES = {
  client: t("What the client asks for, up to the template's"),
  template: t("Always the template's"),
};

export function creationTab() {
  const standard = watch(`topics/${TEMPLATE}`);
  const named = watch("templates", { limit: 1000 });
  return html`
    <div class="columns">${firstSends(standard)}${limits(watch("limits"))}</div>
    ${rules(named.data?.items ?? [])}
    ${templates(standard.data, named)}`;
}

function firstSends(standard) {
  const config = isAdmin() && watch("config").data;
  const edit = adminButton(t("Edit"), () => editFirstSends(standard.data.creation, config), {
    disabled: !standard.data || !config,
  });
  return card(
    { title: t("Creation on first send"), actions: edit },
    loaded(standard, ({ creation }) =>
      facts([
        [t("State"), creation.autoCreateTopicEnable ? status(t("On"), "good") : status(t("Off"), "")],
        [t("Number of queues"), wordFor(QUEUE_RULES, creation.autoCreateQueueRule)],
      ]),
    ),
  );
}

function limits(resource) {
  const edit = adminButton(t("Edit"), () => editLimits(resource.data), { disabled: !resource.data });
  return card(
    { title: t("Limits"), actions: edit },
    loaded(resource, ({ topics, maxTopics, maxPerMinute }) =>
      facts([
        [t("Topics"), meter(t("{used} of {room}", { used: topics, room: maxTopics }), topics, maxTopics)],
        [t("By first sends, in a minute"), count(maxPerMinute)],
      ]),
    ),
  );
}

/** The switch is read from the same answer as the version that guards it. */
function editFirstSends(creation, { settings, version }) {
  const isOn = settings.find(({ name }) => name === "autoCreateTopicEnable").value === "true";
  change({
    title: t("Creation on first send"),
    action: t("Save"),
    values: { ...creation, autoCreateTopicEnable: isOn },
    fields: [
      flag("autoCreateTopicEnable", t("A send to an unknown topic creates it")),
      choice("autoCreateQueueRule", t("Number of queues"), {
        words: QUEUE_RULES,
        hint: t("RocketMQ's clients ask for 4."),
      }),
    ],
    // The rule is sent only if it was edited: until one is chosen, it follows the template.
    request({ autoCreateTopicEnable }, { autoCreateQueueRule }) {
      const set = { autoCreateTopicEnable: String(autoCreateTopicEnable), autoCreateQueueRule };
      return { method: "PATCH", path: "config", body: { set }, version };
    },
    done: () => t("Saved."),
  });
}

function editLimits(current) {
  change({
    title: t("Limits"),
    action: t("Save"),
    values: current,
    fields: [
      number("maxTopics", t("Topics"), { half: true, required: true }),
      number("maxPerMinute", t("By first sends, in a minute"), { half: true, required: true }),
    ],
    request: (body) => ({ method: "PATCH", path: "limits", body, version: current.version }),
    done: () => t("Saved."),
  });
}
