// What happened to the messages with an id or a key. The question is in the URL.
import { refreshAll, watch } from "../../core/data.js";
import { duration, timestamp } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, here, href, route } from "../../core/router.js";
import { html, keep, nothing } from "../../core/view.js";
import { text } from "../../ui/fields.js";
import { Form } from "../../ui/form.js";
import { page } from "../../ui/page.js";
import {
  card,
  code,
  empty,
  loaded,
  notice,
  orDash,
  stacked,
  status,
  unlessUnreachable,
  unreachable,
} from "../../ui/parts.js";
import { table } from "../../ui/table.js";

const FIELDS = [text("id", t("Message id")), text("key", t("Key")), text("topic", t("Topic"), { suggest: "topics" })];

/** Each is `[label, tone]`. */
const STEPS = {
  sent: [t("Sent"), "info"],
  "send-failed": [t("Send failed"), "bad"],
  "topic-created": [t("Topic created"), "info"],
  committed: [t("Committed"), "good"],
  "rolled-back": [t("Rolled back"), "warn"],
  recalled: [t("Recalled"), "warn"],
  stored: [t("Stored"), "good"],
  delivered: [t("Delivered"), "info"],
  retried: [t("Retried"), "info"],
  consumed: [t("Consumed"), "good"],
  failed: [t("Failed"), "warn"],
  "dead-lettered": [t("Given up"), "bad"],
};

export function tracePage() {
  const { id, key, topic } = route.query;
  const question = { id, key, topic };
  const form = keep(`trace ${JSON.stringify(question)}`, () => new Form(FIELDS, question));
  const submit = (event) => {
    event.preventDefault();
    go(href("trace", form.values()));
    refreshAll();
  };
  const advice = t("Give an id or a key. Add the topic if its sender does not report traces.");
  const none = (trace) => unlessUnreachable(trace.unreachable, empty(t("Nothing is known of it"), advice));
  const draw = (trace) => html`
    ${unreachable(trace.unreachable)}
    ${trace.partial ? notice("warn", t("There is too much to show it all.")) : nothing}
    ${trace.steps.length > 0 ? timeline(trace.steps) : none(trace)}`;
  return page(
    { title: t("Trace"), parent: [t("Messages"), href("messages", { topic })] },
    card(
      {},
      html`
        <form class="criteria" @submit=${submit}>
          ${form.draw()}<button type="submit" class="button">${t("Search")}</button>
        </form>
        ${id || key ? loaded(watch("trace", question, { everyMs: 0 }), draw) : empty(t("Trace a message"), advice)}`,
    ),
  );
}

function timeline(steps) {
  const isOfSeveral = new Set(steps.map((step) => step.messageId).filter(Boolean)).size > 1;
  const idOf = ({ messageId: id }) => id && html`<a href=${here({ id, key: undefined })}>${code(id.slice(-8))}</a>`;
  return table(
    steps,
    [
      { title: t("Time"), cell: (step) => timestamp(step.at) },
      { title: t("Step"), cell: (step) => status(...(STEPS[step.kind] ?? [step.kind, ""])) },
      isOfSeveral && { title: t("Message"), cell: idOf },
      { title: t("By"), kind: "clipped", cell: (step) => stacked(step.group ?? step.by, step.group && step.by) },
      { title: t("Topic"), minor: true, cell: (step) => orDash(step.topic) },
      { title: t("Attempt"), kind: "number", minor: true, cell: (step) => orDash(step.attempt) },
      { title: t("Took"), kind: "number", minor: true, cell: (step) => duration(step.tookMs) },
      { title: t("Detail"), kind: "wide", cell: (step) => step.detail },
    ],
    { stacks: true },
  );
}
