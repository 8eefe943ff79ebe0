import { ABSENT } from "../../core/api.js";
import { byteRate, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { number, text } from "../../ui/fields.js";
import { listing } from "../../ui/listing.js";
import { adminButton, card, code, empty } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";

export function quotasTab() {
  const actions = (quota) => html`
    ${adminButton(t("Edit"), () => putQuota(quota), { kind: "quiet" })}
    ${adminButton(t("Delete"), () => deleteQuota(quota), { kind: "quiet" })}`;
  const draw = (items) =>
    table(items, [
      { title: t("Name"), kind: "wide", cell: (quota) => code(quota.name) },
      { title: t("Messages"), kind: "number", cell: (quota) => rate(quota.messagesPerSecond || undefined) },
      { title: t("Size"), kind: "number", cell: (quota) => byteRate(quota.bytesPerSecond || undefined) },
      actionsColumn(actions),
    ]);
  return card(
    {
      title: t("Quotas"),
      note: t("On each node. A sender is slowed down before it is refused."),
      actions: adminButton(t("Add a quota"), () => putQuota(), { symbol: "plus" }),
    },
    listing({ path: "quotas", draw, none: empty(t("No quotas"), t("Add one for a user or a topic.")) }),
  );
}

function putQuota(quota) {
  change({
    title: quota ? t("Edit {name}", { name: quota.name }) : t("Add a quota"),
    action: t("Save"),
    values: quota,
    fields: [
      !quota &&
        text("name", t("Name"), {
          required: true,
          placeholder: "user:shop, topic:orders",
          blamedFor: ["ALREADY_EXISTS"],
        }),
      number("messagesPerSecond", t("Messages a second"), { half: true }),
      number("bytesPerSecond", t("Bytes a second"), { half: true }),
    ],
    request: ({ name = quota.name, ...body }) => ({
      method: "PUT",
      path: path`quotas/${name}`,
      body,
      version: quota?.version ?? ABSENT,
    }),
    done: () => t("Saved."),
  });
}

function deleteQuota({ name, version }) {
  change({
    title: t("Delete {name}", { name }),
    action: t("Delete"),
    request: () => ({ method: "DELETE", path: path`quotas/${name}`, version }),
    done: () => t("Deleted {name}.", { name }),
  });
}
