// The small pieces that pages are made of.

import { ago, count, dateTime, UNKNOWN } from "../core/format.js";
import { t } from "../core/i18n.js";
import { isAdmin, may } from "../core/session.js";
import { html, nothing } from "../core/view.js";
import { icon } from "./icons.js";

const MIN_FULL_LAG = 200;

export function card({ title, note, actions }, content) {
  const header = html`
    <header>
      <div><h2>${title}</h2>${note && html`<p class="muted">${note}</p>`}</div>
      <div class="actions">${actions}</div>
    </header>`;
  return html`<section class="card" aria-label=${title ?? nothing}>${title && header}${content}</section>`;
}

/**
 * `kind` is "primary", "danger" or "quiet". One that is `disabled` keeps the focus, which `?disabled` would drop. One
 * that the user is `denied` is disabled too, and says why.
 */
export function button(label, onClick, { kind = "", symbol, disabled = false, denied = false } = {}) {
  const isOff = disabled || denied;
  return html`
    <button type="button" class="button ${kind}" aria-disabled=${isOff} @click=${() => isOff || onClick()}
      title=${denied ? t("You do not have the right to do this.") : nothing}>
      ${symbol && icon(symbol)}${label}
    </button>`;
}

export function adminButton(label, onClick, options) {
  return button(label, onClick, { ...options, denied: !isAdmin() });
}

/** For whoever may administer that group. */
export function groupButton({ name }, label, onClick, options) {
  return button(label, onClick, { ...options, denied: !may("administer", { group: name }) });
}

export function iconButton(symbol, label, onClick, { disabled = false } = {}) {
  return html`
    <button type="button" class="button quiet" aria-label=${label} title=${label} aria-disabled=${disabled}
      @click=${() => disabled || onClick()}>${icon(symbol)}</button>`;
}

/** `tone` is "good", "warn", "bad" or "info", here and below. */
export function badge(text, tone = "", explanation = nothing) {
  return html`<span class="badge ${tone}" title=${explanation}>${text}</span>`;
}

export function status(text, tone) {
  return html`<span class="status ${tone}">${text}</span>`;
}

export function notice(tone, text, actions) {
  return html`
    <div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>
      ${icon("warning")}<p>${text}</p><div class="actions">${actions}</div>
    </div>`;
}

/** Whatever is shown beside this leaves those brokers out. Each is a name, or a name with an error. */
export function unreachable(brokers) {
  const names = namesOf(brokers);
  return names && notice("warn", t("No answer from {names}, whose share is left out.", { names }));
}

/** A figure that lacks those brokers' share is marked, and one that is then 0 is not known at all. */
export function partial(format, value, brokers, sign = "≥") {
  const names = namesOf(brokers);
  if (!names) {
    return format(value);
  }
  const text = value ? `${sign} ${format(value)}` : UNKNOWN;
  return html`<abbr class="partial" title=${t("It lacks the share of {names}.", { names })}>${text}</abbr>`;
}

/** In place of `none`, which says that there is nothing, when some brokers could not be asked. */
export function unlessUnreachable(brokers, none) {
  return brokers?.length > 0 ? empty(t("Not known"), t("There may be some on a broker that is unreachable.")) : none;
}

function namesOf(brokers = []) {
  return [...new Set(brokers.map((each) => each.broker ?? each))].join(", ");
}

/** `advice` says what to do next. */
export function empty(title, advice, action) {
  return html`<div class="empty"><h3>${title}</h3><p>${advice}</p>${action}</div>`;
}

/** Draws a resource's data, once it has some. */
export function loaded(resource, draw) {
  if (resource.error) {
    return notice("bad", resource.error.message);
  }
  return resource.data ? draw(resource.data) : html`<div class="loading" role="status">${t("Loading…")}</div>`;
}

/** Each is `[label, value, note]`. */
export function stats(figures) {
  const stat = ([label, value, note]) => html`<div><dt>${label}</dt><dd>${value}<small>${note}</small></dd></div>`;
  return html`<dl class="stats">${figures.map(stat)}</dl>`;
}

/** Each is `[label, value]`. */
export function facts(pairs) {
  const fact = ([label, value]) => html`<dt>${label}</dt><dd>${orDash(value)}</dd>`;
  return html`<dl class="facts">${pairs.map(fact)}</dl>`;
}

export function orDash(value) {
  return value === undefined || value.length === 0 ? html`<span class="faint">${UNKNOWN}</span>` : value;
}

/** The width is an SVG attribute because the page's policy forbids inline styles. */
export function meter(text, value, max, tone = "") {
  const percent = max > 0 && value > 0 ? Math.min(100, Math.max(2, (100 * value) / max)) : 0;
  return html`
    <span class="meter ${tone}">
      <span>${text}</span><svg aria-hidden="true"><rect height="100%" width="${percent}%"></rect></svg>
    </span>`;
}

/** Against the largest lag in its list. A few messages in flight are no cause for a full bar. */
export function lagMeter(lag, largest, missingBrokers) {
  return meter(partial(count, lag, missingBrokers), lag, Math.max(largest, MIN_FULL_LAG), "warn");
}

export function when(time) {
  return html`<time datetime=${time} title=${dateTime(time)}>${ago(time)}</time>`;
}

export function chips(texts) {
  return orDash(texts.map((text) => html`<span class="chip">${text}</span>`));
}

export function labels(pairs) {
  return chips(Object.entries(pairs).map(([name, value]) => `${name}=${value}`));
}

/** A main line, and a lesser one below it. */
export function stacked(main, lesser) {
  return html`<div>${main}</div>${lesser && html`<div class="lesser">${lesser}</div>`}`;
}

export function yesOrNo(value) {
  return value ? t("Yes") : t("No");
}

export function code(text) {
  return orDash(text && html`<code>${text}</code>`);
}

/** A later version of the API may add constants, and those are shown as they are. */
export function wordFor(words, constant) {
  return words[constant] ?? constant;
}
