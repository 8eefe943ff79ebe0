import { watch } from "../../core/data.js";
import { count, duration, sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { may } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { page, tabs } from "../../ui/page.js";
import { badge, groupButton, loaded, notice, partial, stats, unreachable, wordFor } from "../../ui/parts.js";
import { GROUP_MODES } from "../../ui/settings.js";
import { deadLetters } from "./dead-letters.js";
import { deleteGroup, editGroup } from "./forms.js";
import { lagTab } from "./lag.js";
import { membersTab } from "./members.js";
import { pauseGroupButton, pausesOf } from "./pause.js";
import { settingsTab } from "./settings.js";

export function groupPage(name) {
  const resource = watch(path`groups/${name}`);
  const group = resource.data;
  return page(
    {
      title: name,
      parent: [t("Groups"), href("groups")],
      badges: group && marks(group),
      actions: group && actions(group),
    },
    loaded(resource, details),
  );
}

function marks(group) {
  return html`${badge(wordFor(GROUP_MODES, group.mode))}${group.paused ? badge(t("Paused"), "warn") : nothing}`;
}

function actions(group) {
  return html`
    ${pauseGroupButton(group)}
    ${groupButton(group, t("Edit"), () => editGroup(group))}
    ${groupButton(group, t("Delete"), () => deleteGroup(group), { kind: "danger" })}`;
}

function details(group) {
  const lag = watch(path`groups/${group.name}/lag`);
  const members = watch(path`groups/${group.name}/members`);
  const mayRead = may("consume", { group: group.name });
  const letters = mayRead ? watch(path`groups/${group.name}/dead-letters`, { limit: 1 }).data : undefined;
  const silent = lag.data?.unreachable;
  const letterCount = partial(count, letters?.total, letters?.unreachable);
  const pauses = pausesOf(group);
  const active = members.data?.members.filter((member) => member.standing === "active").length;
  const retries = lag.data && sum(lag.data.retries, (each) => each.waiting + each.due);
  return html`
    ${unreachable(silent)}
    ${pauses.length > 0 ? notice("warn", t("Paused: {names}.", { names: pauses.join(", ") })) : nothing}
    ${stats([
      [t("Lag"), partial(count, lag.data && sum(lag.data.queues, (queue) => queue.lag), silent)],
      [t("Oldest unread"), lag.data?.lag === 0 ? t("None") : duration(lag.data?.ageMs)],
      [t("Active members"), partial(count, active, members.data?.unreachable)],
      [t("Awaiting a retry"), partial(count, retries, silent)],
      [t("Dead letters"), letterCount],
    ])}
    ${tabs([
      { id: "lag", label: t("Lag"), draw: () => lagTab(group, lag) },
      { id: "members", label: t("Members"), draw: () => membersTab(group, members, lag.data) },
      {
        id: "dead-letters",
        label: t("Dead letters"),
        count: letters?.total && letterCount,
        draw: () => deadLetters(group),
      },
      { id: "settings", label: t("Settings"), draw: () => settingsTab(group) },
    ])}`;
}
