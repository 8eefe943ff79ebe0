import { watch } from "../../core/data.js";
import { count, duration, sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { page, tabs } from "../../ui/page.js";
import { badge, button, loaded, stats, unreachable, wordFor } from "../../ui/parts.js";
import { GROUP_MODES } from "../../ui/settings.js";
import { deadLetters } from "./dead-letters.js";
import { deleteGroup, editGroup } from "./forms.js";
import { lagTab } from "./lag.js";
import { membersTab } from "./members.js";
import { pauseGroupButton } from "./pause.js";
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
    ${button(t("Edit"), () => editGroup(group))}
    ${button(t("Delete"), () => deleteGroup(group), { kind: "danger" })}`;
}

function details(group) {
  const lag = watch(path`groups/${group.name}/lag`);
  const members = watch(path`groups/${group.name}/members`);
  const letters = watch(path`groups/${group.name}/dead-letters`, { limit: 1 }).data?.total;
  const active = members.data?.members.filter((member) => member.standing === "active").length;
  const retries = lag.data && sum(lag.data.retries, (each) => each.waiting + each.due);
  return html`
    ${unreachable(lag.data?.unreachable)}
    ${stats([
      [t("Lag"), count(lag.data?.lag)],
      [t("Oldest unread"), lag.data?.lag === 0 ? t("None") : duration(lag.data?.ageMs)],
      [t("Active members"), count(active)],
      [t("Awaiting a retry"), count(retries)],
      [t("Dead letters"), count(letters)],
    ])}
    ${tabs([
      { id: "lag", label: t("Lag"), draw: () => lagTab(group, lag) },
      { id: "members", label: t("Members"), draw: () => membersTab(group, members, lag.data?.queues ?? []) },
      {
        id: "dead-letters",
        label: t("Dead letters"),
        count: letters && count(letters),
        draw: () => deadLetters(group),
      },
      { id: "settings", label: t("Settings"), draw: () => settingsTab(group) },
    ])}`;
}
