import { count } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { choice, moment, number } from "../../ui/fields.js";
import { badge, partial, stats, unreachable } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

const MAX_MOVES_SHOWN = 100;
const USUAL_REWIND_MS = 15 * 60_000;

/** Of all the topic's queues, or of the one that is given. */
export function resetOffsets(group, topic, only) {
  const { broker, queue, member } = only ?? {};
  const words = { time: t("A time"), earliest: t("The oldest message"), latest: t("The end") };
  const needed = (target) => ({ half: true, required: true, when: (entered) => entered.target === target });
  change({
    title: t("Reset {group} in {place}", { group: group.name, place: only ? `${topic}, ${broker} #${queue}` : topic }),
    note: t("Consumers may keep running. Retries and dead letters stay as they are."),
    action: t("Reset"),
    danger: true,
    values: { to: new Date(Date.now() - USUAL_REWIND_MS).toISOString(), offset: only?.offset },
    fields: [
      choice("target", t("Go to"), { half: true, words: only ? { offset: t("An offset"), ...words } : words }),
      moment("to", t("Time"), needed("time")),
      number("offset", t("Offset"), needed("offset")),
    ],
    request: ({ target, to = target, offset }) => ({
      method: "POST",
      path: path`groups/${group.name}/subscriptions/${topic}/reset`,
      body: { broker, queue, member, ...(target === "offset" ? { offset } : { to }) },
    }),
    preview,
    done: (reset) =>
      reset.moves.some(hasEffect)
        ? t("Reset: {skipped} skipped, {repeated} to be read again.", reset)
        : { warning: t("Nothing was changed: the group is there already.") },
  });
}

const hasEffect = (move) => move.from !== move.to || move.repeated > 0;

function preview(reset) {
  const moves = reset.moves.filter(hasEffect);
  const columns = [
    { title: t("Queue"), cell: (move) => `${move.broker} #${move.queue} ${move.member ?? ""}` },
    { title: t("Now"), kind: "number", cell: (move) => count(move.from) },
    { title: t("After"), kind: "number", cell: (move) => count(move.to) },
    { title: t("Effect"), kind: "number", cell: effectOf },
  ];
  return html`
    ${unreachable(reset.unreachable)}
    ${stats([
      [t("Will be skipped"), partial(count, reset.skipped, reset.unreachable)],
      [t("Will be read again"), partial(count, reset.repeated, reset.unreachable)],
    ])}
    <p class="muted">${t("These count all messages in the queues, also those that the group's filter leaves out.")}</p>
    ${moves.length > 0 ? table(moves.slice(0, MAX_MOVES_SHOWN), columns) : nothing}
    ${moves.length > MAX_MOVES_SHOWN ? t("Only the first {n} are shown.", { n: MAX_MOVES_SHOWN }) : nothing}`;
}

function effectOf({ skipped, repeated }) {
  return html`
    ${skipped > 0 ? badge(t("Skips {n}", { n: skipped }), "bad") : nothing}
    ${repeated > 0 ? badge(t("Repeats {n}", { n: repeated }), "info") : nothing}`;
}
