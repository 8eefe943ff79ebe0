// The list of the topics that are meant to exist, and those that exist without being in it.

import { call, Problem } from "../../core/api.js";
import { watch } from "../../core/data.js";
import { count, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { fileText, text } from "../../ui/fields.js";
import { topicLink } from "../../ui/links.js";
import { filterMenu, listing, searchBox, toolbar } from "../../ui/listing.js";
import { adminButton, card, empty, loaded, notice, partial, stats, status, when } from "../../ui/parts.js";
import { previewOfChange } from "../../ui/preview.js";
import { actionsColumn, table } from "../../ui/table.js";

const MAX_WILD_SHOWN = 20;

export function baselineTab() {
  return loaded(watch("baseline"), (baseline) => (baseline.names === 0 ? noBaseline(baseline) : details(baseline)));
}

function noBaseline({ version }) {
  return card(
    {},
    empty(
      t("There is no baseline"),
      t("List the topics that are meant to exist. Any other is then marked as wild."),
      html`
        <div class="actions">
          ${adminButton(t("Add names"), () => addToBaseline([], version))}
          ${adminButton(t("Take all present topics"), () => adoptAll(version), { kind: "primary" })}
        </div>`,
    ),
  );
}

function details(baseline) {
  return html`
    ${stats([
      [t("Names"), count(baseline.names), t("Meant to exist")],
      [t("Wild"), count(baseline.wild), t("Exist, but are not listed")],
      [t("Missing"), count(baseline.missing), t("Listed, but do not exist")],
    ])}
    ${baseline.wild > 0 ? wildTopics(baseline) : nothing}
    ${names(baseline)}`;
}

function wildTopics({ version }) {
  const columns = [
    { title: t("Topic"), cell: (topic) => topicLink(topic.name, { tab: "origin" }) },
    { title: t("Created by"), kind: "wide", minor: true, cell: (topic) => topic.createdBy },
    { title: t("Created"), minor: true, cell: (topic) => when(topic.createdAt) },
    {
      title: t("In"),
      kind: "number",
      cell: (topic) => partial(rate, topic.figures?.in.messagesPerSecond, topic.figures?.missingBrokers),
    },
    actionsColumn((topic) => adminButton(t("Add to the baseline"), () => addToBaseline([topic.name], version))),
  ];
  return card(
    { title: t("Wild topics"), actions: html`<a href=${href("topics", { wild: true })}>${t("See all")}</a>` },
    loaded(watch("topics", { wild: true, sort: "created", limit: MAX_WILD_SHOWN }), ({ items }) =>
      table(items, columns),
    ),
  );
}

function names({ version }) {
  const states = { true: t("Exists"), false: t("Missing") };
  const draw = (entries) =>
    table(entries, [
      { title: t("Name"), kind: "wide", cell: (entry) => topicLink(entry.name) },
      { title: t("State"), cell: (entry) => status(states[entry.exists], entry.exists ? "good" : "warn") },
      actionsColumn((entry) => adminButton(t("Remove"), () => remove(entry, version), { kind: "quiet" })),
    ]);
  return card(
    {
      title: t("Names"),
      actions: [
        adminButton(t("Clear"), () => clear(version), { kind: "danger" }),
        adminButton(t("Replace"), () => replace(version)),
        adminButton(t("Add names"), () => addToBaseline([], version), { symbol: "plus" }),
      ],
    },
    html`
      ${toolbar(searchBox(t("Search names")), filterMenu("exists", t("Any state"), states))}
      ${listing({ path: "baseline/names", filters: ["q", "exists"], draw })}`,
  );
}

export function addToBaseline(names, version) {
  withNames({ title: t("Add to the baseline"), action: t("Add"), values: { text: names.join("\n") } }, (add) => ({
    method: "PATCH",
    path: "baseline",
    body: { add },
    version,
  }));
}

function replace(version) {
  const note = t("Names that are not in the new list are forgotten.");
  withNames({ title: t("Replace the baseline"), note, action: t("Replace"), danger: true }, (names) => ({
    method: "PUT",
    path: "baseline",
    body: { names },
    version,
  }));
}

/** The node finds the names in the text, as the command line does in a file. */
function withNames(spec, request) {
  let warnings = [];
  const hint = t("One on each line, or a table with a column headed Topic or Name.");
  change({
    ...spec,
    fields: [
      fileText("text", t("Names"), { required: true, rows: 4, hint, blamedFor: ["INVALID_NAME"] }),
      text("column", t("Column"), { placeholder: t("Another heading, or a number from 1") }),
    ],
    async request(body) {
      const found = await call({ method: "POST", path: "baseline/parse", body });
      if (found.names.length === 0) {
        throw new Problem({ field: "text", detail: t("It names no topic.") });
      }
      warnings = found.warnings;
      return request(found.names);
    },
    preview: (answer) => html`${warnings.map((warning) => notice("warn", warning))}${previewOfChange(answer)}`,
    done: () => t("Saved."),
  });
}

function clear(version) {
  change({
    title: t("Clear the baseline"),
    note: t("Its names are forgotten, and no topic is wild."),
    action: t("Clear"),
    danger: true,
    request: () => ({ method: "PUT", path: "baseline", body: { names: [] }, version }),
    done: () => t("Saved."),
  });
}

function adoptAll(version) {
  change({
    title: t("Take all present topics"),
    action: t("Add"),
    async request() {
      const { topics = [] } = await call({ path: "manifest" });
      return { method: "PATCH", path: "baseline", body: { add: topics.map((topic) => topic.name) }, version };
    },
    done: () => t("Saved."),
  });
}

function remove({ name }, version) {
  change({
    title: t("Remove {name}", { name }),
    note: t("The topic itself stays."),
    action: t("Remove"),
    request: () => ({ method: "PATCH", path: "baseline", body: { remove: [name] }, version }),
    done: () => t("Removed {name}.", { name }),
  });
}
