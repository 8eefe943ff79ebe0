// The nodes of a cluster, with their replicas and their votes.
import { watch } from "../../core/data.js";
import { count } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { nodeLink } from "../../ui/links.js";
import { page } from "../../ui/page.js";
import { badge, button, card, notice, orDash, stacked, status, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { settings } from "./settings.js";

const VOTES = { none: t("No vote"), joining: t("Joining"), voter: t("Voter"), leader: t("Leader") };
const DEPARTURES = { draining: t("Draining"), removing: t("Being removed") };
const CONDITIONS = { stopping: t("Stopping"), "disk-full": t("Disk full") };

/** Gives each node a `name`: its broker's, unless it has none or shares that with other replicas. */
export function named(all) {
  const isAlone = (node) => node.broker && all.every((other) => other === node || other.broker !== node.broker);
  return all.map((node) => ({ ...node, name: isAlone(node) ? node.broker : node.address }));
}

export const voteOf = (node) => wordFor(VOTES, node.vote);

/** Without a leader nobody knows who is there. */
export const nodeTone = ({ present }) => ({ true: "good", false: "bad" })[present] ?? "warn";

export function nodePage(name) {
  return page(
    { title: name, parent: [t("Brokers"), href("brokers")], note: t("This node's settings.") },
    settings(name),
  );
}

/** Nothing on a standalone node. */
export function nodes() {
  const { data } = watch("nodes");
  if (!data?.items.length) {
    return nothing;
  }
  return card(
    { title: t("Nodes"), note: t("The voters keep the catalog. Changes need more than half of them.") },
    html`
      ${data.warning && notice("warn", data.warning)}
      ${table(named(data.items), [
        {
          title: t("Node"),
          cell: (node) => stacked(nodeLink(node.name), node.name === node.broker ? node.address : node.broker),
        },
        { title: t("State"), cell: state },
        data.items.some((node) => node.zone) && { title: t("Zone"), cell: (node) => orDash(node.zone) },
        { title: t("Replicas"), kind: "number", cell: replicasOn },
        { title: t("Master of"), cell: (node) => lines(node.masters) },
        { title: t("Roles"), minor: true, cell: (node) => lines(node.roles, "lesser") },
        { title: t("Vote"), cell: (node) => badge(voteOf(node), node.vote === "leader" ? "info" : "") },
        { title: t("Catalog"), kind: "number", minor: true, cell: (node) => count(node.catalogIndex) },
        actionsColumn(actions),
      ])}`,
  );
}

/** A condition is what the node last reported, so one that is offline has finished stopping. */
function state(node) {
  const { present, departure, condition } = node;
  const presence = { true: t("Online"), false: t("Offline") }[present] ?? t("Unknown");
  const reported = present === false ? undefined : condition;
  const badges = [
    departure && badge(wordFor(DEPARTURES, departure), "warn"),
    reported && badge(wordFor(CONDITIONS, reported), reported === "disk-full" ? "bad" : "warn"),
  ];
  return html`${status(presence, nodeTone(node))}${badges.map((each) => each && html`<div>${each}</div>`)}`;
}

/** One below another, since the table has no room for them side by side. */
function lines(texts, kind = "") {
  return orDash(texts.map((text) => html`<div class=${kind}>${text}</div>`));
}

function replicasOn({ replicas }) {
  return html`<span title=${replicas.join(", ")}>${count(replicas.length)}</span>`;
}

function actions(node) {
  const label = node.vote === "none" ? t("Give a vote") : t("Take its vote");
  return html`
    ${node.present === false ? button(t("Remove"), () => remove(node), { kind: "quiet" }) : nothing}
    ${drainButton(node)}
    ${button(label, () => changeVote(node, label), { kind: "quiet" })}`;
}

function drainButton(node) {
  if (node.departure) {
    return button(t("Undrain"), () => undrain(node), { kind: "quiet" });
  }
  return node.replicas.length > 0 ? button(t("Drain"), () => drain(node), { kind: "quiet" }) : nothing;
}

function drain(node) {
  change({
    title: t("Drain the node {name}", node),
    note: t("Its replicas move to other nodes while their brokers serve. It stays in the cluster."),
    action: t("Drain"),
    request: () => ({ method: "PATCH", path: path`nodes/${node.id}`, body: { drained: true } }),
    done: () => t("{name} is draining.", node),
  });
}

function undrain(node) {
  change({
    title: t("Undrain the node {name}", node),
    note: t("It holds replicas again, and its own broker returns to it."),
    action: t("Undrain"),
    request: () => ({ method: "PATCH", path: path`nodes/${node.id}`, body: { drained: false } }),
    done: () => t("Saved."),
  });
}

function changeVote(node, label) {
  change({
    title: `${node.name}: ${label}`,
    action: label,
    request: () => ({ method: "PATCH", path: path`nodes/${node.id}`, body: { votes: node.vote === "none" } }),
    done: () => t("Saved."),
  });
}

function remove(node) {
  const { name } = node;
  change({
    title: t("Remove {name}", { name }),
    note: t("For a node that is gone for good. It cannot join again with its data."),
    action: t("Remove"),
    danger: true,
    confirmation: name,
    request: () => ({ method: "DELETE", path: path`nodes/${node.id}` }),
    done: () => t("Removed {name}.", { name }),
  });
}
