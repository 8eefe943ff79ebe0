// The ways to look at a topic. `find` is given the topic's name and brokers, the criteria from the URL, a cursor and
// a signal, and answers as the API's search does.
import { call, callForPage } from "../../core/api.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { choice, moment, number, text, until } from "../../ui/fields.js";
import { PAGE_SIZE } from "../../ui/listing.js";

const tags = text("tags", t("Tags or SQL"), { placeholder: "paid || refunded · sql: amount > 100" });
const period = [moment("from", t("From")), until("to", t("Until"))];

export const SEARCHES = {
  latest: {
    label: t("Latest"),
    action: t("Refresh"),

    advice: t("Send one, or watch them arrive under Live."),
    fields: () => [tags],
    find: (topic, criteria, ...rest) => search(topic, { ...criteria, latest: true }, ...rest),
  },
  time: {
    label: t("By time"),
    action: t("Search"),
    advice: t("Try a longer period, or other tags."),
    fields: () => [...period, tags],
    find: search,
  },
  offset: {
    label: t("By offset"),
    action: t("Search"),
    advice: t("Try another queue, or a lower offset."),
    fields: (topic) => [
      choice("broker", t("Broker"), { words: Object.fromEntries(topic.brokers.map((on) => [on.broker, on.broker])) }),
      number("queue", t("Queue"), { placeholder: "0", blamedFor: ["NO_SUCH_QUEUE"] }),
      number("offset", t("Offset"), { placeholder: t("The oldest") }),
    ],
    find: fromOffset,
  },
  key: {
    label: t("By key"),
    action: t("Search"),
    advice: t("Give a whole key, as the producer set it."),
    fields: () => [text("key", t("Key"), { required: true }), ...period],
    find: search,
  },
  id: {
    label: t("By id"),
    action: t("Search"),
    advice: t("Give a message's id, or the offset id that RocketMQ's clients report."),
    fields: () => [text("id", t("Message id"), { required: true })],
    find: search,
  },
  live: { label: t("Live"), action: t("Filter"), fields: () => [tags] },
};

function search(topic, criteria, cursor, signal) {
  return callForPage({
    path: path`topics/${topic.name}/search`,
    query: { ...criteria, limit: PAGE_SIZE, cursor },
    signal,
  });
}

async function fromOffset(topic, { broker = topic.brokers[0].broker, queue = 0, offset }, cursor, signal) {
  const page = await read(topic, { broker, queue, offset: cursor ?? offset, limit: PAGE_SIZE }, signal);
  return { items: page.items, nextCursor: page.nextOffset < page.maxOffset ? String(page.nextOffset) : undefined };
}

function read(topic, query, signal) {
  return call({ path: path`topics/${topic.name}/messages`, query, signal });
}
