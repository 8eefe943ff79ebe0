import { watch } from "../../core/data.js";
import { count, timestamp } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { go, here, route } from "../../core/router.js";
import { may } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html, keep, live, nothing, update } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { reportSettled } from "../../ui/effects.js";
import { filterMenu, listing, toolbar } from "../../ui/listing.js";
import { card, code, empty, groupButton, loaded } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { closeDrawer, messageDrawer, nameOf } from "../messages/drawer.js";
import { glimpseOf } from "../messages/table.js";

export function deadLetters(group) {
  if (!may("consume", { group: group.name })) {
    return card({}, empty(t("Dead letters"), t("Only those who may consume as this group can read them.")));
  }
  const { topic, cursor } = route.query;
  const ticked = keep(`ticked ${group.name} ${topic} ${cursor}`, () => new Set());
  const topics = Object.fromEntries(group.subscriptions.map((each) => [each.topic, each.topic]));
  let shownIds = [];
  const list = listing({
    path: path`groups/${group.name}/dead-letters`,
    filters: ["topic"],
    draw(letters) {
      shownIds = letters.map((letter) => letter.id);
      return letterTable(letters, ticked);
    },
    none: empty(t("No dead letters"), t("A message that fails its last retry waits here, to be resent or discarded.")),
  });
  const ids = shownIds.filter((id) => ticked.has(id));
  const n = ids.length;
  const all = { all: true, topic };
  const disabled = shownIds.length === 0;
  // The ticked ones have buttons of their own, so that none turns into "all" under the pointer.
  const controls = toolbar(
    filterMenu("topic", t("All topics"), topics),
    n > 0 ? groupButton(group, t("Resend {n}", { n }), () => resend(group, { ids }), { kind: "primary" }) : nothing,
    n > 0 ? groupButton(group, t("Discard {n}", { n }), () => discard(group, { ids }), { kind: "danger" }) : nothing,
    html`<span class="grow"></span>`,
    groupButton(group, t("Discard all"), () => discard(group, all), { kind: "danger", disabled }),
    groupButton(group, t("Resend all"), () => resend(group, all), { disabled }),
  );
  return html`${card({}, html`${controls}${list}`)}${route.query.open ? opened(group, shownIds) : nothing}`;
}

function letterTable(letters, ticked) {
  const box = (label, chosen) => {
    const tick = (event) => {
      for (const { id } of chosen) {
        ticked[event.target.checked ? "add" : "delete"](id);
      }
      update();
    };
    const isTicked = chosen.every(({ id }) => ticked.has(id));
    return html`<input type="checkbox" aria-label=${label} .checked=${live(isTicked)} @change=${tick}>`;
  };
  const target = (letter) => here({ open: letter.id });
  return table(
    letters,
    [
      { title: box(t("Select all"), letters), cell: (letter) => box(t("Select {id}", letter), [letter]) },
      {
        title: t("Given up"),
        cell: (letter) => html`<a href=${target(letter)}>${timestamp(letter.message.storedAt)}</a>`,
      },
      { title: t("Topic"), minor: true, cell: (letter) => letter.message.topic },
      { title: t("Key"), kind: "clipped", cell: (letter) => code(letter.message.key) },
      { title: t("Attempts"), kind: "number", minor: true, cell: (letter) => count(letter.attempts) },
      { title: t("Last error"), kind: "glimpse", cell: (letter) => letter.lastError },
      { title: t("Body"), kind: "glimpse", minor: true, cell: (letter) => glimpseOf(letter.message) },
    ],
    { key: (letter) => letter.id, open: (letter) => go(target(letter)) },
  );
}

function opened(group, siblings) {
  const id = route.query.open;
  const resource = watch(path`groups/${group.name}/dead-letters/${id}`, {}, { everyMs: 0 });
  const disabled = !resource.data;
  const act = (settle) => () => settle(group, { ids: [id] }, nameOf(id, resource.data.message));
  const actions = html`
    ${groupButton(group, t("Discard"), act(discard), { kind: "danger", disabled })}
    ${groupButton(group, t("Resend"), act(resend), { kind: "primary", disabled })}`;
  return messageDrawer({ title: t("Dead letter"), siblings, actions }, (show) =>
    loaded(resource, (letter) =>
      show(letter.message, [
        [t("Given up"), timestamp(letter.message.storedAt)],
        [t("Attempts"), count(letter.attempts)],
        [t("Last error"), html`<span class="lines">${code(letter.lastError)}</span>`],
      ]),
    ),
  );
}

function resend(group, choice, named) {
  change({
    title: t("Resend dead letters"),
    note: html`${named && html`${named}<br>`}${t("They go to this group alone, with their attempts back at 0.")}`,
    awaitsPreview: true,
    action: t("Resend"),
    request: () => ({ method: "POST", path: path`groups/${group.name}/dead-letters/resend`, body: choice }),
    done: (settled) => report(plural(settled.count, "Resent {n} dead letter.", "Resent {n} dead letters."), settled),
  });
}

function discard(group, choice, named) {
  change({
    title: t("Discard dead letters"),
    note: named,
    action: t("Discard"),
    danger: true,
    request: () => ({ method: "POST", path: path`groups/${group.name}/dead-letters/discard`, body: choice }),
    done: (settled) =>
      report(plural(settled.count, "Discarded {n} dead letter.", "Discarded {n} dead letters."), settled),
  });
}

function report(summary, settled) {
  closeDrawer();
  return reportSettled(summary, settled);
}
