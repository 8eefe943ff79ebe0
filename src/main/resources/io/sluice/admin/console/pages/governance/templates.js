// What new topics are made from: TBW102, and the named templates that rules can choose instead.
import { ABSENT } from "../../core/api.js";
import { count } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { adminButton, badge, card, loaded, orDash, stacked, wordFor } from "../../ui/parts.js";
import { keptFor, MESSAGE_TYPES, TOPIC_SETTINGS } from "../../ui/settings.js";
import { actionsColumn, table } from "../../ui/table.js";
import { countFields, nameField, permissionField } from "../topics/fields.js";
import { PERMISSIONS, TEMPLATE } from "../topics/parts.js";

/** `standard` is the topic TBW102, once it has loaded. */
export function templates(standard, named) {
  const first = standard?.brokers.length ? [{ ...standard, ...standard.brokers[0] }] : [];
  const nameOf = ({ name, description }) =>
    stacked(
      html`<span class="name">${name}</span> ${name === TEMPLATE ? badge(t("Default"), "info") : nothing}`,
      description,
    );
  const columns = [
    { title: t("Template"), kind: "wide", cell: nameOf },
    { title: t("Read queues"), kind: "number", minor: true, cell: (each) => count(each.readQueues) },
    { title: t("Write queues"), kind: "number", cell: (each) => count(each.writeQueues) },
    { title: t("Permission"), minor: true, cell: (each) => wordFor(PERMISSIONS, each.perm) },
    { title: t("Message type"), minor: true, cell: (each) => wordFor(MESSAGE_TYPES, each.messageType) },
    { title: t("Retention"), minor: true, cell: (each) => orDash(each.retentionMs && keptFor(each.retentionMs)) },
    { title: t("Owners"), kind: "value", minor: true, cell: (each) => orDash(each.owners.join(", ")) },
    actionsColumn(actions),
  ];
  return card(
    {
      title: t("Templates"),
      note: t("Queues are on each broker. A change applies to the next topic, not to those that exist."),
      actions: adminButton(t("Add a template"), putTemplate, { symbol: "plus" }),
    },
    loaded(named, ({ items }) => table([...first, ...items], columns)),
  );
}

function actions(template) {
  if (template.name === TEMPLATE) {
    return adminButton(t("Edit"), () => editStandard(template), { kind: "quiet" });
  }
  return html`
    ${adminButton(t("Edit"), () => putTemplate(template), { kind: "quiet" })}
    ${adminButton(t("Delete"), () => deleteTemplate(template), { kind: "quiet" })}`;
}

function editStandard(template) {
  change({
    title: t("Edit {name}", template),
    action: t("Save"),
    values: template,
    fields: [...countFields({ required: true }), permissionField],
    request: (_, body) => ({ method: "PATCH", path: `topics/${TEMPLATE}`, body, version: template.version }),
    done: () => t("Saved."),
  });
}

function putTemplate(template) {
  change({
    title: template ? t("Edit {name}", template) : t("Add a template"),
    action: t("Save"),
    values: { perm: 6, ...template },
    fields: [!template && nameField, ...countFields({ placeholder: t("Default") }), permissionField, ...TOPIC_SETTINGS],
    request: ({ name = template.name, ...body }) => ({
      method: "PUT",
      path: path`templates/${name}`,
      body,
      version: template?.version ?? ABSENT,
    }),
    done: () => t("Saved."),
  });
}

function deleteTemplate({ name, version }) {
  change({
    title: t("Delete {name}", { name }),
    action: t("Delete"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`templates/${name}`, version }),
    done: () => t("Deleted {name}.", { name }),
  });
}
