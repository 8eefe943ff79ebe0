// A node's settings, each with where its value came from.

import { watch } from "../../core/data.js";
import { describeError } from "../../core/errors.js";
import { t } from "../../core/i18n.js";
import { route } from "../../core/router.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { text } from "../../ui/fields.js";
import { filterSwitch, noMatch, searchBox, toolbar } from "../../ui/listing.js";
import { adminButton, badge, card, code, loaded, notice, stacked, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";

const SOURCES = {
  default: t("Default"),
  file: t("File"),
  environment: t("Environment"),
  flag: t("Command line"),
  code: t("Embedding code"),
  override: t("Override"),
  cluster: t("Cluster"),
};

/** `chooser` is a control that picks another node. */
export function settings(node, chooser) {
  const { q = "", set, live } = route.query;
  const passes = (setting) =>
    setting.name.toLowerCase().includes(q.toLowerCase()) &&
    (!set || setting.source !== "default") &&
    (!live || isChangeable(setting));
  const draw = (config) => {
    const shown = config.settings.filter(passes);
    return html`
      ${config.error && notice("warn", describeError("UNAVAILABLE", config.error))}
      ${shown.length > 0 ? settingTable(node, config, shown) : noMatch({ q, set, live })}`;
  };
  return card(
    {},
    html`
      ${toolbar(
        chooser,
        searchBox(t("Search settings")),
        filterSwitch("set", t("Not the default")),
        filterSwitch("live", t("Changeable here")),
      )}
      ${loaded(watch("config", { node }), draw)}`,
  );
}

function settingTable(node, config, shown) {
  const editButton = (setting) => adminButton(t("Edit"), () => edit(node, config, setting), { kind: "quiet" });
  return table(
    shown,
    [
      { title: t("Setting"), kind: "wide", cell: (setting) => stacked(code(setting.name), setting.description) },
      { title: t("Value"), kind: "long", cell: valueIn },
      { title: t("Source"), kind: "value", cell: sourceOf },
      actionsColumn((setting) => (isChangeable(setting) ? editButton(setting) : nothing)),
    ],
    { key: (setting) => setting.name },
  );
}

function valueIn({ value, meaning, afterRestart }) {
  return stacked(
    code(meaning ? `${value} (${meaning})` : value),
    afterRestart && badge(t("After a restart: {value}", { value: afterRestart }), "warn"),
  );
}

function sourceOf({ source, place }) {
  const hasPlace = source === "file" || source === "environment";
  return stacked(badge(wordFor(SOURCES, source), source === "default" ? "" : "info"), hasPlace ? place : undefined);
}

function isChangeable({ scope }) {
  return scope === "cluster" || scope === "node";
}

function edit(node, config, setting) {
  const { name, scope, description, defaultValue } = setting;
  const hint =
    scope === "cluster"
      ? t("One value for the whole cluster.")
      : t("For this node alone. Leave it empty to go back to the node's own settings.");
  change({
    title: t("Edit {name}", setting),
    note: description,
    action: t("Save"),
    values: setting,
    fields: [text("value", t("Value"), { hint, placeholder: defaultValue, blamedFor: ["set", "unset"] })],
    request: ({ value }) => ({
      method: "PATCH",
      path: "config",
      query: { node },
      body: value ? { set: { [name]: value } } : { unset: [name] },
      version: config.version,
    }),
    done: () => t("Saved."),
  });
}
