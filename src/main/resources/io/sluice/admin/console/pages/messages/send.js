import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { isViewer, may } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { flag, longText, number, pairs, span, text } from "../../ui/fields.js";
import { button } from "../../ui/parts.js";
import { placeOf } from "./table.js";

const TOPIC_ERRORS = ["INVALID_NAME", "RESERVED_NAME", "NO_SUCH_TOPIC", "CREATION_DISABLED", "NOT_WRITABLE"];

/** Without a topic, the form asks for one. */
export function sendButton(label, topic, kind) {
  return button(label, () => sendMessage(topic), {
    kind,
    symbol: "send",
    denied: topic ? !may("publish", { topic }) : isViewer(),
  });
}

function sendMessage(topic) {
  change({
    title: t("Send a message"),
    action: t("Send"),
    preview: false,
    reason: false,
    values: { topic },
    fields: [
      text("topic", t("Topic"), { required: true, suggest: "topics", blamedFor: TOPIC_ERRORS }),
      longText("body", t("Body"), { rows: 6, required: true, blamedFor: ["bodyBase64", "MESSAGE_TOO_LARGE"] }),
      flag("isBase64", t("The body is in base64")),
      text("key", t("Key"), { half: true, hint: t("One key always picks the same queue.") }),
      text("tag", t("Tag"), { half: true }),
      text("messageGroup", t("Message group"), { half: true, hint: t("It picks the queue, whatever the key.") }),
      number("priority", t("Priority"), { half: true, hint: t("From 0, for a priority topic.") }),
      pairs("properties", t("Properties")),
      span("delayMs", t("Delay"), { placeholder: t("None"), hint: t("Such as 30s or 5m.") }),
    ],
    request: ({ topic: name, body, isBase64, ...rest }) => ({
      method: "POST",
      path: path`topics/${name}/messages`,
      body: { ...rest, [isBase64 ? "bodyBase64" : "body"]: body },
    }),
    done: receiptOf,
  });
}

function receiptOf(receipt) {
  if (receipt.offset < 0) {
    return t("Stored. It can be found once its delay is over.");
  }
  const target = href("messages", { topic: receipt.topic, open: placeOf(receipt) });
  const place = t("Stored on {broker}, in queue {queue} at offset {offset}.", receipt);
  return html`${place} <a href=${target}>${t("View")}</a>`;
}
