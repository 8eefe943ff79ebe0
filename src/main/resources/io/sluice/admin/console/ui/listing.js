// Lists that the node filters and pages. The filters and the cursor are in the URL.
import { callForPage } from "../core/api.js";
import { watch } from "../core/data.js";
import { t } from "../core/i18n.js";
import { go, here, route } from "../core/router.js";
import { html, keep, live, nothing } from "../core/view.js";
import { icon } from "./icons.js";
import { button, empty, loaded, unlessUnreachable, unreachable } from "./parts.js";

export const PAGE_SIZE = 50;

/**
 * One page of the list at `path`. `filters` names the URL's parameters that are passed on, and `query` has others.
 * `draw` is given the items. `none` is shown if there are none at all, and not merely none that pass the filters.
 */
export function listing({ path, filters = [], query, draw, none }) {
  const chosen = Object.fromEntries([...filters, "cursor"].map((name) => [name, route.query[name]]));
  const list = watch(path, { limit: PAGE_SIZE, ...chosen, ...query }, { slot: `listing ${path}`, ask: callForPage });
  const nothingToShow = (page) => {
    const { cursor, ...criteria } = chosen;
    if (cursor && !page.nextCursor) {
      const first = html`<a href=${here({ cursor: undefined })}>${t("First page")}</a>`;
      return empty(t("There are no more"), t("What was on this page has gone, or moved to an earlier one."), first);
    }
    const isNarrowed = page.nextCursor || Object.values(criteria).some(Boolean);
    return unlessUnreachable(page.unreachable, isNarrowed ? noMatch(chosen) : none);
  };
  return loaded(
    list,
    (page) => html`
      ${unreachable(page.unreachable)}
      <div aria-busy=${list.isPending}>${page.items.length > 0 ? draw(page.items) : nothingToShow(page)}</div>
      ${pager(page.nextCursor, list.isPending)}`,
  );
}

/** The same for a list that came whole. */
export function localListing(items, draw) {
  const asked = Number(route.query.cursor);
  const first = asked > 0 && asked < items.length ? asked : 0;
  const end = first + PAGE_SIZE;
  return html`${draw(items.slice(first, end))}${pager(end < items.length ? String(end) : undefined)}`;
}

/** Cursors lead only forward, so the way back is remembered. After a reload it leads to the first page. */
export function pager(nextCursor, isPending = false) {
  const { cursor } = route.query;
  const cameFrom = keep(`pages ${route.path}`, () => new Map());
  const forward = () => {
    cameFrom.set(nextCursor, cursor);
    go(here({ cursor: nextCursor }));
  };
  const back = () => go(here({ cursor: cameFrom.get(cursor) }));
  if (!cursor && !nextCursor) {
    return nothing;
  }
  return html`
    <footer class="pager" @click=${{ handleEvent: showFirstRow, capture: true }}>
      ${button(cursor && !cameFrom.has(cursor) ? t("First page") : t("Previous"), back, { disabled: !cursor })}
      ${button(t("Next"), forward, { disabled: !nextCursor || isPending })}
    </footer>`;
}

/** The buttons are below the list, and the new page is read from its top. It runs before they are disabled. */
function showFirstRow({ target }) {
  const card = target.closest("[aria-disabled=false]")?.closest(".card");
  if (card?.getBoundingClientRect().top < 0) {
    card.scrollIntoView();
  }
}

export function toolbar(...controls) {
  return html`<div class="toolbar">${controls}</div>`;
}

export function searchBox(label, name = "q") {
  return html`
    <label class="search">
      ${icon("search")}
      <input type="search" aria-label=${label} placeholder=${label} autocomplete="off" spellcheck="false"
        .value=${live(route.query[name] ?? "")} @input=${(event) => setFilter(name, event.target.value)}>
    </label>`;
}

/** `label` stands for no choice, and `words` has the others by their values. */
export function filterMenu(name, label, words) {
  const option = ([value, text]) =>
    html`<option value=${value} .selected=${live(value === (route.query[name] ?? ""))}>${text}</option>`;
  return html`
    <select aria-label=${label} @change=${(event) => setFilter(name, event.target.value)}>
      ${[["", label], ...Object.entries(words)].map(option)}
    </select>`;
}

export function filterSwitch(name, label) {
  return html`
    <label class="check">
      <input type="checkbox" .checked=${live(route.query[name] === "true")}
        @change=${(event) => setFilter(name, event.target.checked ? "true" : "")}>${label}
    </label>`;
}

export function filterTime({ name, label, write, read }) {
  return html`
    <label class="check">
      ${label}
      <input type="datetime-local" step="1" .value=${write(route.query[name])}
        @change=${({ target }) => setFilter(name, target.value && read(target.value))}>
    </label>`;
}

/** For a filter that a link has set, and that has no control of its own. */
export function filterChip(name, label) {
  const value = route.query[name];
  return value && button(`${label}: ${value}`, () => setFilter(name, ""), { symbol: "close" });
}

/** Links side by side, one of which is the present view. `words` has their labels by value. */
export function segments(label, words, current, target) {
  const link = ([value, text]) =>
    html`<a href=${target(value)} aria-current=${value === current ? "true" : nothing}>${text}</a>`;
  return html`<nav class="segments" aria-label=${label}>${Object.entries(words).map(link)}</nav>`;
}

export function noMatch(filters) {
  const cleared = Object.fromEntries(Object.keys(filters).map((name) => [name, undefined]));
  const clear = html`<a href=${here(cleared)}>${t("Clear the filters")}</a>`;
  return empty(t("Nothing matches"), t("Try a shorter search, or fewer filters."), clear);
}

function setFilter(name, value) {
  go(here({ [name]: value, cursor: undefined }), { replace: true });
}
