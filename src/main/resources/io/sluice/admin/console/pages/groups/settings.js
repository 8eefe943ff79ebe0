import { dateTime } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html } from "../../core/view.js";
import { topicLink } from "../../ui/links.js";
import { card, chips, empty, facts, groupButton } from "../../ui/parts.js";
import { factsOf, GROUP_SETTINGS, SUBSCRIPTION_SETTINGS } from "../../ui/settings.js";
import { actionsColumn, table } from "../../ui/table.js";
import { editSubscription, subscribe, unsubscribe } from "./subscription.js";

export function settingsTab(group) {
  const none = empty(t("It reads no topic yet"), t("Start a consumer, or subscribe it to a topic now."));
  return html`
    ${card(
      {
        title: t("Subscriptions"),
        actions: groupButton(group, t("Subscribe"), () => subscribe(group), { symbol: "plus" }),
      },
      group.subscriptions.length > 0 ? subscriptions(group) : none,
    )}
    ${card({ title: t("Details") }, facts(about(group)))}`;
}

function subscriptions(group) {
  const actions = (each) => html`
    ${groupButton(group, t("Edit"), () => editSubscription(group, each), { kind: "quiet" })}
    ${groupButton(group, t("Unsubscribe"), () => unsubscribe(group, each), { kind: "quiet" })}`;
  return table(group.subscriptions, [
    { title: t("Topic"), cell: (each) => topicLink(each.topic) },
    { title: t("Settings"), kind: "wide", cell: (each) => settingsOf(each.settings) },
    actionsColumn(actions),
  ]);
}

function settingsOf(settings) {
  const given = SUBSCRIPTION_SETTINGS.filter((field) => field.name in settings);
  const describe = (field) => html`${field.label} <b>${field.show(settings[field.name])}</b>`;
  return given.length > 0 ? chips(given.map(describe)) : html`<span class="muted">${t("The application's")}</span>`;
}

function about(group) {
  return [...factsOf(GROUP_SETTINGS, group), [t("Created"), dateTime(group.createdAt)]];
}
