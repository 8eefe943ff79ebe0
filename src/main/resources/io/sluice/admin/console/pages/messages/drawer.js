// One message in full, beside the list. The URL's `open` names it.
import { timestamp } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, here, href, route } from "../../core/router.js";
import { html, nothing } from "../../core/view.js";
import { topicLink } from "../../ui/links.js";
import { modal } from "../../ui/modal.js";
import { chips, code, facts, iconButton } from "../../ui/parts.js";
import { bodyOf } from "./body.js";

/** `siblings` are the values of `open` in the list. `draw` is given the function that draws a message. */
export function messageDrawer({ title, siblings, actions }, draw) {
  const index = siblings.indexOf(route.query.open);
  const step = (symbol, label, open) =>
    iconButton(symbol, label, () => go(here({ open }), { replace: true }), { disabled: index < 0 || !open });
  return modal(
    {
      kind: "drawer",
      title,
      actions: [
        actions,
        step("previous", t("Previous message"), siblings[index - 1]),
        step("next", t("Next message"), siblings[index + 1]),
      ],
      onClose: closeDrawer,
    },
    html`<div class="content">${draw(details)}</div>`,
  );
}

export function closeDrawer() {
  go(here({ open: undefined, as: undefined }), { replace: true });
}

/** `more` are facts that come first, and stand for where it is stored. */
function details(message, more) {
  const { topic, key, messageId: id } = message;
  const origin = message.properties.RETRY_TOPIC ?? topic;
  const sameKey = key && html`<a href=${href("messages", { topic, by: "key", key })}>${code(key)}</a>`;
  const place = [
    [t("Queue"), `${message.broker} #${message.queue}`],
    [t("Offset"), String(message.offset)],
    [t("Stored"), timestamp(message.storedAt)],
  ];
  const properties = Object.entries(message.properties).map(([name, value]) => [name, code(value)]);
  return html`
    ${facts([
      [t("Topic"), topicLink(topic)],
      [t("Message id"), html`${code(id)} <a href=${href("trace", { id, topic: origin })}>${t("Trace")}</a>`],
      [t("Key"), sameKey],
      [t("Tag"), chips(message.tag ? [message.tag] : [])],
      ...(message.messageGroup ? [[t("Message group"), code(message.messageGroup)]] : []),
      ...("priority" in message ? [[t("Priority"), String(message.priority)]] : []),
      [t("Produced"), timestamp(message.bornAt)],
      ...(more ?? place),
    ])}
    ${bodyOf(message)}
    ${properties.length > 0 ? html`<section><h3>${t("Properties")}</h3>${facts(properties)}</section>` : nothing}`;
}

/** For a dialog, which covers the message that it is about. */
export function nameOf(id, { key }) {
  return key ? t("{id}, with the key {key}", { id, key }) : id;
}
