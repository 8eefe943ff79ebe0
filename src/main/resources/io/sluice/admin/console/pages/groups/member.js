// One running consumer, beside the list of members. The URL's `member` names it.
import { watch } from "../../core/data.js";
import { amount, count, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, here, route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { modal } from "../../ui/modal.js";
import { badge, code, facts, groupButton, loaded, notice, orDash, stacked, unreachable, when } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

export const memberLink = (id) => html`<a href=${here({ member: id })}>${code(id)}</a>`;

export function memberDrawer(group) {
  const id = route.query.member;
  if (!id) {
    return nothing;
  }
  const onClose = () => go(here({ member: undefined, threads: undefined }), { replace: true });
  const member = watch(path`groups/${group.name}/member`, { id });
  return modal(
    { kind: "drawer", title: id, onClose },
    html`<div class="content">${loaded(member, (found) => details(group, found))}</div>`,
  );
}

function details(group, { id, kind, selfReported, error, state, unreachable: silent }) {
  const coded = (pairs) => facts(Object.entries(pairs).map(([name, value]) => [name, code(value)]));
  const source = error
    ? notice("warn", t("The consumer did not answer, so this is what the brokers know. {error}", { error }))
    : notice("", t("This kind of consumer does not report its queues, so this is what the brokers know."));
  return html`
    ${unreachable(silent)}
    ${selfReported ? nothing : source}
    ${section(t("Queues"), queues(state.queues, selfReported))}
    ${state.rates.length > 0 ? section(t("Its last minute"), rates(state.rates)) : nothing}
    ${section(t("Subscriptions"), coded(state.subscriptions))}
    ${kind === "rocketmq" || kind === "sluice" ? section(t("Threads"), threads(group, id)) : nothing}
    ${selfReported ? html`<details><summary>${t("Settings")}</summary>${coded(state.settings)}</details>` : nothing}`;
}

const section = (title, content) => html`<section><h3>${title}</h3>${content}</section>`;

function queues(all, hasTimes) {
  if (all.length === 0) {
    return t("It has no queue of its own.");
  }
  const name = ({ topic, broker, queue }) => stacked(topic, queue < 0 ? broker : `${broker} #${queue}`);
  return table(all, [
    { title: t("Queue"), kind: "wide", cell: (each) => html`${name(each)}${mark(each)}` },
    { title: t("Offset"), kind: "number", cell: (each) => count(each.offset) },
    { title: t("Held"), kind: "number", cell: (each) => count(each.held) },
    hasTimes && { title: t("Last pull"), minor: true, cell: (each) => time(each.pulledAtMs) },
    hasTimes && { title: t("Last consumed"), cell: (each) => time(each.consumedAtMs) },
  ]);
}

const time = (ms) => orDash(ms > 0 ? when(new Date(ms).toISOString()) : undefined);

function mark({ dropped, lock }) {
  if (dropped) {
    return badge(t("Giving it up"), "warn");
  }
  return lock && !lock.locked ? badge(t("Waits for its lock"), "warn") : nothing;
}

function rates(all) {
  return table(all, [
    { title: t("Topic"), kind: "wide", cell: (each) => each.topic },
    { title: t("Consumed"), kind: "number", cell: (each) => rate(each.consumedPerSecond) },
    { title: t("Failed"), kind: "number", cell: (each) => rate(each.failedPerSecond) },
    { title: t("Handler, in ms"), kind: "number", cell: (each) => amount(each.consumeMs) },
  ]);
}

/** Taking stack traces pauses the application, so they are taken once for each press. */
function threads(group, id) {
  const taken = route.query.threads;
  const take = () => go(here({ threads: Date.now() }), { replace: true });
  const dump = taken && watch(path`groups/${group.name}/member/threads`, { id }, { slot: taken, everyMs: 0 });
  const draw = ({ state, error }) =>
    error ? notice("bad", error) : html`<pre class="body hex" tabindex="0">${state.threads}</pre>`;
  return html`<p>${groupButton(group, t("Take stack traces"), take)}</p>${dump ? loaded(dump, draw) : nothing}`;
}
