import { largest, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { route } from "../../core/router.js";
import { isViewer } from "../../core/session.js";
import { html, nothing } from "../../core/view.js";
import { groupLink, joined, topicLink } from "../../ui/links.js";
import { listing, searchBox, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { badge, button, card, empty, lagMeter, orDash, partial, unreachable, wordFor } from "../../ui/parts.js";
import { GROUP_MODES } from "../../ui/settings.js";
import { table } from "../../ui/table.js";
import { createGroup } from "./forms.js";

const MAX_TOPICS_NAMED = 3;

export function groupsPage() {
  const list = listing({
    path: "backlogs",
    filters: ["q", "ownerSearch"],
    query: { sort: route.query.sort ?? "name" },
    draw: groupTable,
    none: empty(t("No groups yet"), t("Start a consumer, and its group appears here.")),
  });
  return page(
    {
      title: t("Groups"),
      actions: button(t("Create a group"), createGroup, { kind: "primary", symbol: "plus", denied: isViewer() }),
    },
    card({}, html`${toolbar(searchBox(t("Search groups")), searchBox(t("Owner"), "ownerSearch"))}${list}`),
  );
}

function groupTable(rows) {
  const most = largest(rows, (row) => row.backlog);
  return html`
    ${unreachable(rows.flatMap((row) => row.missingBrokers))}
    ${table(
      rows,
      [
        { title: t("Group"), sort: "name", cell: ({ group }) => html`${groupLink(group.name)} ${pausedMark(group)}` },
        { title: t("Topics"), kind: "wide", minor: true, cell: ({ group }) => topicsOf(group) },
        { title: t("Mode"), minor: true, cell: ({ group }) => wordFor(GROUP_MODES, group.mode) },
        { title: t("Owners"), kind: "value", minor: true, cell: ({ group }) => orDash(group.owners.join(", ")) },
        {
          title: t("Out"),
          kind: "number",
          sort: "out",
          cell: (row) => partial(rate, row.out.messagesPerSecond, row.missingBrokers),
        },
        {
          title: t("Lag"),
          kind: "number",
          sort: "backlog",
          cell: (row) => lagMeter(row.backlog, most, row.missingBrokers),
        },
      ],
      { key: (row) => row.group.id },
    )}`;
}

function pausedMark({ paused, subscriptions }) {
  const held = subscriptions.filter((each) => each.settings.paused || Object.keys(each.pausedQueues).length > 0);
  if (paused) {
    return badge(t("Paused"), "warn");
  }
  return held.length > 0 ? badge(t("Partly paused"), "warn") : nothing;
}

function topicsOf({ subscriptions }) {
  const links = subscriptions.slice(0, MAX_TOPICS_NAMED).map((each) => topicLink(each.topic));
  const others = subscriptions.length - links.length;
  return orDash(joined(others > 0 ? [...links, t("{n} more", { n: others })] : links));
}
