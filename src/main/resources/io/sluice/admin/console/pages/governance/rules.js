import { ABSENT } from "../../core/api.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { choice, text } from "../../ui/fields.js";
import { listing } from "../../ui/listing.js";
import { adminButton, badge, card, code, empty, orDash, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { TEMPLATE } from "../topics/parts.js";

const EFFECTS = { create: t("Create"), "require-approval": t("Needs approval"), refuse: t("Refuse") };
const TONES = { create: "good", "require-approval": "warn", refuse: "bad" };

export function rules(templates) {
  const actions = (rule) => html`
    ${adminButton(t("Edit"), () => putRule(templates, rule), { kind: "quiet" })}
    ${adminButton(t("Delete"), () => deleteRule(rule), { kind: "quiet" })}`;
  const draw = (items) =>
    table(items, [
      { title: t("Pattern"), cell: (rule) => code(rule.pattern) },
      { title: t("Effect"), cell: (rule) => badge(wordFor(EFFECTS, rule.effect), TONES[rule.effect]) },
      { title: t("Template"), cell: (rule) => orDash(rule.effect === "refuse" ? "" : (rule.template ?? TEMPLATE)) },
      { title: t("Told to senders"), kind: "wide", minor: true, cell: (rule) => orDash(rule.note) },
      actionsColumn(actions),
    ]);
  return card(
    {
      title: t("Rules"),
      note: t("An exact name wins, and then the pattern that spells out most."),
      actions: adminButton(t("Add a rule"), () => putRule(templates), { symbol: "plus" }),
    },
    listing({
      path: "rules",
      draw,
      none: empty(t("No rules"), t("All names are treated alike. Add a rule to refuse some, or to ask for approval.")),
    }),
  );
}

function putRule(templates, rule) {
  const names = { "": TEMPLATE, ...Object.fromEntries(templates.map(({ name }) => [name, name])) };
  change({
    title: rule ? t("Edit {name}", { name: rule.pattern }) : t("Add a rule"),
    action: t("Save"),
    values: rule,
    fields: [
      !rule &&
        text("pattern", t("Pattern"), {
          required: true,
          placeholder: "test-*",
          blamedFor: ["ALREADY_EXISTS"],
          hint: t("A * stands for any text."),
        }),
      choice("effect", t("Effect"), { half: true, words: EFFECTS }),
      choice("template", t("Template"), { half: true, words: names, when: ({ effect }) => effect !== "refuse" }),
      text("note", t("Told to senders"), { when: ({ effect }) => effect !== "create" }),
    ],
    request: ({ pattern = rule.pattern, ...body }) => ({
      method: "PUT",
      path: path`rules/${pattern}`,
      body,
      version: rule?.version ?? ABSENT,
    }),
    done: () => t("Saved."),
  });
}

function deleteRule({ pattern: name, version }) {
  change({
    title: t("Delete {name}", { name }),
    action: t("Delete"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`rules/${name}`, version }),
    done: () => t("Deleted {name}.", { name }),
  });
}
