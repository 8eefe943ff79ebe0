import { count, dateTime, duration } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html } from "../../core/view.js";
import { topicLink } from "../../ui/links.js";
import { button, card, chips, code, empty, facts, labels, wordFor, yesOrNo } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { GROUP_MODES } from "./forms.js";
import { editSubscription, SUBSCRIPTION_FIELDS, subscribe, unsubscribe } from "./subscription.js";

export function settingsTab(group) {
  const none = empty(t("It reads no topic yet"), t("Start a consumer, or subscribe it to a topic now."));
  return html`
    ${card(
      { title: t("Subscriptions"), actions: button(t("Subscribe"), () => subscribe(group), { symbol: "plus" }) },
      group.subscriptions.length > 0 ? subscriptions(group) : none,
    )}
    ${card({ title: t("Details") }, facts(about(group)))}`;
}

function subscriptions(group) {
  const actions = (each) => html`
    ${button(t("Edit"), () => editSubscription(group, each), { kind: "quiet" })}
    ${button(t("Unsubscribe"), () => unsubscribe(group, each), { kind: "quiet" })}`;
  return table(group.subscriptions, [
    { title: t("Topic"), cell: (each) => topicLink(each.topic) },
    { title: t("Settings"), kind: "wide", cell: (each) => settingsOf(each.settings) },
    actionsColumn(actions),
  ]);
}

function settingsOf(settings) {
  const given = SUBSCRIPTION_FIELDS.filter((field) => field.name in settings);
  const describe = (field) => {
    const value = field.write(settings[field.name]);
    return html`${field.label} <b>${field.words?.[value] ?? value}</b>`;
  };
  return given.length > 0 ? chips(given.map(describe)) : html`<span class="muted">${t("The application's")}</span>`;
}

function about(group) {
  return [
    [t("Mode"), wordFor(GROUP_MODES, group.mode)],
    group.mode === "proxy" && [t("URL to post to"), code(group.proxyUrl)],
    group.mode === "broadcast" && [t("An absent member is remembered for"), duration(group.broadcastExpiryMs)],
    [t("Owners"), chips(group.owners)],
    [t("Labels"), labels(group.labels)],
    [t("Most members"), group.maxMembers ? count(group.maxMembers) : t("Any number")],
    [t("Retries"), group.retries ?? t("The application's")],
    [t("Retry delays"), group.retryDelaysMs.length > 0 ? chips(group.retryDelaysMs.map(duration)) : t("Default")],
    [t("Keeps each message group in order"), yesOrNo(group.fifo)],
    [t("Allowed addresses"), group.allow.length > 0 ? chips(group.allow) : t("All")],
    [t("Denied addresses"), chips(group.deny)],
    [t("May subscribe to any topic"), yesOrNo(group.autoSubscribe)],
    [t("Created"), dateTime(group.createdAt)],
  ].filter(Boolean);
}
