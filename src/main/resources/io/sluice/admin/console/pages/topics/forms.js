import { largest } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { change } from "../../ui/change.js";
import { flag } from "../../ui/fields.js";
import { topicHref } from "../../ui/links.js";
import { patchOf, TOPIC_SETTINGS } from "../../ui/settings.js";
import { brokersField, countFields, nameField, permissionField, placementFields, sizeFields } from "./fields.js";
import { intended, sharesOf, writeQueuesOf } from "./parts.js";

const ABOUT_MOVES = t("New queues open at once, and old ones go once they have been read. A key may change its queue.");

export function createTopic(brokers) {
  change({
    title: t("Create a topic"),
    action: t("Create"),
    fields: [nameField, ...placementFields(brokers), ...TOPIC_SETTINGS],
    request: ({ sizing, ...body }) => ({ method: "POST", path: "topics", body }),
    done(topic) {
      go(topicHref(topic.name));
      return t("Created {name}.", topic);
    },
  });
}

export function editTopic(topic) {
  change({
    title: t("Edit {name}", topic),
    action: t("Save"),
    values: { ...topic, perm: sharesOf(topic)[0].perm },
    fields: [permissionField, ...TOPIC_SETTINGS],
    request: (_, changes) => patch(topic, patchOf(changes)),
    done: () => t("Saved."),
  });
}

export function resizeTopic(topic) {
  const shares = sharesOf(topic);
  const most = (count) => largest(shares, (on) => on[count]);
  const isEven = shares.every((on) => on.writeQueues === shares[0].writeQueues);
  change({
    title: t("Resize {name}", topic),
    note: ABOUT_MOVES,
    action: t("Resize"),
    values: {
      sizing: isEven ? "each" : "total",
      queues: most("writeQueues"),
      readQueues: most("readQueues"),
      writeQueues: most("writeQueues"),
      totalQueues: writeQueuesOf(topic),
    },
    fields: sizeFields(),
    request: ({ sizing, ...body }) => patch(topic, body),
    done: () => t("Resized {name}.", topic),
  });
}

export function resizeShare(topic, on) {
  change({
    title: t("Resize {name} on {broker}", { name: topic.name, broker: on.broker }),
    note: ABOUT_MOVES,
    action: t("Resize"),
    values: intended(on),
    fields: countFields({ required: true }),
    request: (body) => ({
      method: "PUT",
      path: path`topics/${topic.name}/brokers/${on.broker}`,
      body,
      version: topic.version,
    }),
    done: () => t("Resized {name}.", topic),
  });
}

export function moveTopic(topic, brokers) {
  const total = writeQueuesOf(topic);
  change({
    title: t("Move {name}", topic),
    note: ABOUT_MOVES,
    action: t("Move"),
    values: { brokers: sharesOf(topic).map((on) => on.broker) },
    fields: [brokersField(brokers, { required: true }), flag("keepTotal", t("Keep {n} queues in all", { n: total }))],
    request: (values) => patch(topic, { brokers: values.brokers, totalQueues: values.keepTotal ? total : undefined }),
    done: () => t("The queues are moving."),
  });
}

export function deleteTopic(topic) {
  change({
    title: t("Delete {name}", topic),
    action: t("Delete"),
    danger: true,
    destroysTraffic: true,
    confirmation: topic.name,
    fields: [flag("block", t("Add a rule, so that no send creates it again"))],
    request: ({ block }) => ({
      method: "DELETE",
      path: path`topics/${topic.name}`,
      // The preview names each group that would lose its offsets.
      query: { block, force: topic.subscribers.length > 0 },
      version: topic.version,
    }),
    done() {
      go(href("topics"));
      return t("Deleted {name}.", topic);
    },
  });
}

function patch(topic, body) {
  return { method: "PATCH", path: path`topics/${topic.name}`, body, version: topic.version };
}
