import { dateTime } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { isViewer } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { span, text } from "../../ui/fields.js";
import { topicLink } from "../../ui/links.js";
import { listing } from "../../ui/listing.js";
import { button, card, code, empty, orDash } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";

/** A member is shown only the tokens of topics that it administers. */
export function sendTokensTab() {
  const denied = isViewer();
  const actions = ({ topic }) => html`
    ${button(t("Replace"), () => issue(topic), { kind: "quiet", denied })}
    ${button(t("Revoke"), () => revoke(topic), { kind: "quiet", denied })}`;
  const draw = (tokens) =>
    table(
      tokens,
      [
        { title: t("Topic"), cell: (token) => topicLink(token.topic) },
        { title: t("Access key"), kind: "wide", cell: (token) => code(token.accessKey) },
        { title: t("Created by"), minor: true, cell: (token) => orDash(token.sponsor) },
        {
          title: t("The last one works until"),
          minor: true,
          cell: ({ formerValidUntil: end }) => orDash(end && dateTime(end)),
        },
        actionsColumn(actions),
      ],
      { key: (token) => token.topic },
    );
  const none = empty(t("No send tokens"), t("Make one for a producer that needs nothing else."));
  return card(
    {
      title: t("Send tokens"),
      note: t("Each sends to one topic, and does nothing else."),
      actions: button(t("New send token"), issue, { symbol: "plus", denied }),
    },
    listing({ path: "send-tokens", draw, none }),
  );
}

/** Without a topic it adds one, and never replaces a token that producers are using. */
function issue(existing) {
  change({
    title: existing ? t("Replace the send token of {name}", { name: existing }) : t("New send token"),
    action: existing ? t("Replace") : t("Create"),
    fields: [
      existing
        ? span("graceMs", t("The last one still works for"), { placeholder: "0" })
        : text("topic", t("Topic"), {
            required: true,
            suggest: "topics",
            blamedFor: ["NO_SUCH_TOPIC", "ALREADY_EXISTS"],
          }),
    ],
    request: ({ topic = existing, graceMs }) => ({
      method: "POST",
      path: path`topics/${topic}/send-token`,
      body: { graceMs, onlyIfAbsent: !existing },
    }),
    secrets: ({ accessKey, token }) => [
      [t("Access key"), accessKey],
      [t("Token"), token],
    ],
  });
}

function revoke(name) {
  change({
    title: t("Revoke the send token of {name}", { name }),
    note: t("Producers that use it are cut off."),
    action: t("Revoke"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`topics/${name}/send-token` }),
    done: () => t("Revoked."),
  });
}
