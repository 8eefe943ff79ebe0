import { ACTIONS } from "../../core/actions.js";
import { dateTime } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html, repeat } from "../../core/view.js";
import { moment, until } from "../../ui/fields.js";
import { filterChip, filterMenu, filterTime, listing, searchBox, toolbar } from "../../ui/listing.js";
import { card, empty, wordFor } from "../../ui/parts.js";
import { differencesOf } from "../../ui/preview.js";

export function auditTab() {
  const period = [filterTime(moment("from", t("From"))), filterTime(until("to", t("Until")))];
  const controls = toolbar(
    searchBox(t("Search changes")),
    searchBox(t("Who"), "actor"),
    filterMenu("action", t("Any action"), ACTIONS),
    html`<div class="actions">${period}</div>`,
    filterChip("subject", t("About")),
  );
  const list = listing({
    path: "audit",
    filters: ["q", "actor", "action", "from", "to", "subject"],
    draw: auditTrail,
    none: empty(t("Nothing has changed yet"), t("Create a topic, and see here who did it and why.")),
  });
  return card({}, html`${controls}${list}`);
}

export function auditTrail(entries) {
  return html`<ol class="trail">${repeat(entries, (entry) => entry.index, drawEntry)}</ol>`;
}

function drawEntry({ at, action, subject, summary, reason, actor, address, differences }) {
  const tone = /^(delete|remove|discard|reject|unsubscribe)/.test(action) ? "bad" : "info";
  return html`
    <li class=${tone}>
      <time datetime=${at}>${dateTime(at)}</time>
      <div>
        <h3>${wordFor(ACTIONS, action)} <a href=${href("governance", { tab: "audit", subject })}>${subject}</a></h3>
        <p>${summary}</p>
        ${reason && html`<blockquote>${reason}</blockquote>`}
        <p class="lesser">${[actor, address].filter(Boolean).join(" · ")}</p>
        ${differencesOf(differences, false)}
      </div>
    </li>`;
}
