import { call } from "../../core/api.js";
import { load, refreshAll, watch } from "../../core/data.js";
import { t } from "../../core/i18n.js";
import { go, here, href, route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, keep, nothing } from "../../core/view.js";
import { text } from "../../ui/fields.js";
import { Form } from "../../ui/form.js";
import { topicHref } from "../../ui/links.js";
import { pager, segments, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { card, empty, loaded, notice, unlessUnreachable, unreachable } from "../../ui/parts.js";
import { noTopics } from "../topics/parts.js";
import { messageDrawer } from "./drawer.js";
import { SEARCHES } from "./searches.js";
import { sendButton } from "./send.js";
import { messageTable, placeOf } from "./table.js";
import { tail } from "./tail.js";

const SUGGESTED = 12;

const TOPIC_FIELD = text("topic", t("Topic"), { suggest: "topics" });

export function messagesPage() {
  const { topic } = route.query;
  const actions = html`
    ${topic && html`<a class="button" href=${topicHref(topic)}>${t("About the topic")}</a>`}
    <a class="button" href=${href("trace", { topic })}>${t("Trace a message")}</a>
    ${sendButton(t("Send a message"), topic, "primary")}`;
  return page({ title: t("Messages"), actions }, card({}, topic ? browser(topic) : chooser()));
}

function chooser() {
  const link = ({ name }) => html`<a class="button" href=${href("messages", { topic: name })}>${name}</a>`;
  const draw = ({ items }) =>
    items.length > 0
      ? empty(
          t("Choose a topic"),
          t("Type its name above, or take one of the busiest."),
          html`<div class="actions">${items.map(link)}</div>`,
        )
      : noTopics();
  const busiest = watch("topics", { sort: "in", system: false, limit: SUGGESTED }, { everyMs: 0 });
  return html`${toolbar(topicBox())}${loaded(busiest, draw)}`;
}

function browser(name) {
  const ids = Object.keys(SEARCHES);
  const by = ids.includes(route.query.by) ? route.query.by : ids[0];
  const labels = Object.fromEntries(ids.map((id) => [id, SEARCHES[id].label]));
  return html`
    ${toolbar(
      topicBox(name),
      segments(t("How to look"), labels, by, (id) => href("messages", { topic: name, by: id })),
    )}
    ${loaded(watch(path`topics/${name}/route`), ({ id, brokers }) => results({ name, id, brokers }, by))}`;
}

function topicBox(name = "") {
  const form = keep(`topic box ${name}`, () => new Form([TOPIC_FIELD], { topic: name }));
  const open = (event) => {
    event.preventDefault();
    const { topic } = form.values();
    if (topic !== route.query.topic) {
      go(href("messages", { topic, by: route.query.by }));
    }
  };
  return html`<form class="topic-box" @submit=${open} @change=${open}>${form.draw()}</form>`;
}

function results(topic, by) {
  const search = SEARCHES[by];
  const fields = search.fields(topic);
  const criteria = Object.fromEntries(fields.map(({ name }) => [name, route.query[name]]));
  const id = JSON.stringify([topic.id, by, criteria]);
  const form = keep(`search ${id}`, () => new Form(fields, criteria));
  if (fields.some((field) => field.required && !criteria[field.name])) {
    return html`${searchForm(form, topic, by)}${empty(search.label, search.advice)}`;
  }
  if (!search.find) {
    const { messages, content } = tail(topic.name, criteria.tags);
    return html`${searchForm(form, topic, by)}${content}${opened(topic.name, messages)}`;
  }
  const { cursor } = route.query;
  const found = load(`messages ${id}`, cursor ?? "", (signal) => search.find(topic, criteria, cursor, signal));
  const none = empty(t("No messages found"), search.advice);
  const draw = ({ items, nextCursor, unreachable: silent }) => html`
    ${unreachable(silent)}
    <div aria-busy=${found.isPending}>
      ${items.length > 0 ? messageTable(items) : unlessUnreachable(silent, none)}
    </div>
    ${pager(nextCursor, found.isPending)}`;
  return html`
    ${searchForm(form, topic, by, found.error)}
    ${form.culprit(found.error) ? nothing : loaded(found, draw)}
    ${opened(topic.name, found.data?.items ?? [])}`;
}

function searchForm(form, topic, by, problem) {
  const submit = (event) => {
    event.preventDefault();
    if (form.fault) {
      return;
    }
    const target = href("messages", { topic: topic.name, by, ...form.values() });
    if (target === here({})) {
      refreshAll();
    } else {
      go(target);
    }
  };

  return html`
    <form class="criteria" @submit=${submit}>
      ${form.draw(form.fault ?? problem)}
      <button type="submit" class="button">${SEARCHES[by].action}</button>
    </form>`;
}

/** It is read afresh, so that a link to it works whether or not it is in the list. */
function opened(topic, messages) {
  const [place, broker, queue, offset] = route.query.open?.match(/^(.+):(\d+):(\d+)$/) ?? [];
  if (!place) {
    return nothing;
  }
  const query = { broker, queue, offset, limit: 1 };
  const read = load(`message ${place}`, place, (signal) =>
    call({ path: path`topics/${topic}/messages`, query, signal }),
  );
  const draw = (show) =>
    loaded(read, ({ items: [message] }) =>
      message && placeOf(message) === place ? show(message) : notice("warn", t("That message is no longer kept.")),
    );
  return messageDrawer({ title: t("Message"), siblings: messages.map(placeOf) }, draw);
}
