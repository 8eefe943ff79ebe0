// The settings of topics, groups and subscriptions, as the node declares them: their fields, and how they are shown.
import { bytes, count, duration } from "../core/format.js";
import { t } from "../core/i18n.js";
import { choice, flag, list, number, pairs, retention, size, span, spans, text, UNLIMITED } from "./fields.js";
import { chips, labels, wordFor, yesOrNo } from "./parts.js";

export const GROUP_MODES = {
  cluster: t("One owner a queue"),
  shared: t("Shared, by lease"),
  broadcast: t("Broadcast"),
  proxy: t("Proxy"),
};

export const MESSAGE_TYPES = {
  mixed: t("Mixed"),
  normal: t("Normal"),
  fifo: t("FIFO"),
  delay: t("Delay"),
  transaction: t("Transaction"),
  lite: t("Lite"),
  priority: t("Priority"),
};

const ORDERS = {
  none: t("None"),
  queue: t("Within a queue"),
  key: t("Within a key"),
  fifo: t("Within a message group"),
};

/** By the setting's name. A choice without words is shown as the API names it. */
const WORDS = { mode: GROUP_MODES, messageType: MESSAGE_TYPES, order: ORDERS };

const KINDS = {
  text: { field: text, show: String },
  number: { field: number, show: count, half: true },
  duration: { field: span, show: duration, half: true },
  retention: { field: retention, show: keptFor, half: true },
  size: { field: size, show: bytes, half: true },
  flag: { field: flag, show: yesOrNo },
  choice: { field: choice, show: (value, words) => wordFor(words, value) },
  list: { field: list, show: chips },
  durations: { field: spans, show: (times) => chips(times.map(duration)) },
  pairs: { field: pairs, show: labels },
};

const declared = await (await fetch("console/settings.json")).json();

export const TOPIC_SETTINGS = fieldsOf(declared.topic);
export const GROUP_SETTINGS = fieldsOf(declared.group);
export const SUBSCRIPTION_SETTINGS = fieldsOf(declared.subscription);

export function keptFor(ms) {
  return ms === UNLIMITED ? t("Unlimited") : duration(ms);
}

export function only(fields, ...names) {
  return names.map((name) => fields.find((field) => field.name === name));
}

/** The body for a form's changes, in which a setting that was emptied is null. */
export function patchOf(changes) {
  return { ...changes, clear: Object.keys(changes).filter((name) => changes[name] === null) };
}

/** Labels and values, for a list of facts. */
export function factsOf(fields, record) {
  return fields.filter((field) => field.when(record)).map((field) => [field.label, field.show(record[field.name])]);
}

/** Pausing has buttons of its own. */
function fieldsOf(settings) {
  return settings.filter(({ name }) => name !== "paused").map(fieldOf);
}

function fieldOf({ name, kind, label, help, byDefault, whenUnset, choices = [], onlyIf, is }) {
  const { field, show, half } = KINDS[kind];
  const unset = whenUnset && t(whenUnset);
  const words = Object.fromEntries(choices.map((value) => [value, wordFor(WORDS[name] ?? {}, value)]));
  const isUnset = (value) => value === undefined || (unset && String(value) === String(byDefault));
  return field(name, t(label), {
    half,
    hint: t(help),
    blank: null,
    ...(unset && { placeholder: unset }),
    words: byDefault === undefined ? { "": unset, ...words } : words,
    when: (values) => !onlyIf || values[onlyIf] === is,
    show: (value) => (isUnset(value) ? unset : show(value, words)),
  });
}
