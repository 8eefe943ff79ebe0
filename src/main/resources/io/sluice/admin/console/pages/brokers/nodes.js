// The nodes of a cluster, with their replicas and their votes.

import { watch } from "../../core/data.js";
import { inOwnLanguage } from "../../core/errors.js";
import { count } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { nodeLink } from "../../ui/links.js";
import { page } from "../../ui/page.js";
import { adminButton, badge, card, notice, orDash, stacked, status, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { translateAlert } from "../alerts/kinds.js";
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

/** Without a leader, all that is known of a node is whether it answers. */
export const nodeTone = ({ present, answers }) =>
  ({ true: "good", false: "bad" })[present] ?? (answers === false ? "bad" : "warn");

export function presenceOf({ present, answers }) {
  const withoutLeader = { true: t("Running, without a leader"), false: t("No answer") }[answers];
  return { true: t("Online"), false: t("Offline") }[present] ?? withoutLeader ?? t("Unknown");
}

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
      ${data.warning && warning(data)}
      ${table(named(data.items), [
        {
          title: t("Node"),
          cell: (node) => stacked(nodeLink(node.name), node.name === node.broker ? node.address : node.broker),
        },
        { title: t("State"), cell: (node) => state(node, data.items) },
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

function warning({ leader, warning: message }) {
  const translated = translateAlert({ kind: leader ? "voters-at-risk" : "no-quorum" });
  return notice(leader ? "warn" : "bad", inOwnLanguage(translated, message));
}

/** A drained node may still be one of the voters that the catalog cannot do without. */
function departureOf(node, all) {
  if (node.replicas.length > 0) {
    return badge(wordFor(DEPARTURES, node.departure), "warn");
  }
  if (!node.present) {
    return badge(t("Drained"), "info");
  }
  const voters = all.filter((each) => each.vote === "voter" || each.vote === "leader");
  const others = voters.filter((each) => each.present && each.id !== node.id);
  return 2 * others.length > voters.length
    ? badge(t("Drained: safe to stop"), "good")
    : badge(t("Drained, but its vote is needed"), "warn");
}

/** A condition is what the node last reported, so one that is offline has finished stopping. */
function state(node, all) {
  const { present, answers, departure, condition } = node;
  const reported = (present ?? answers) === false ? undefined : condition;
  const badges = [
    departure && departureOf(node, all),
    reported && badge(wordFor(CONDITIONS, reported), reported === "disk-full" ? "bad" : "warn"),
  ];
  return html`${status(presenceOf(node), nodeTone(node))}${badges.map((each) => each && html`<div>${each}</div>`)}`;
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
    ${node.present === false ? adminButton(t("Remove"), () => remove(node), { kind: "quiet" }) : nothing}
    ${drainButton(node)}
    ${adminButton(label, () => changeVote(node, label), { kind: "quiet" })}`;
}

function drainButton(node) {
  if (node.departure) {
    return adminButton(t("Undrain"), () => undrain(node), { kind: "quiet" });
  }
  return node.replicas.length > 0 ? adminButton(t("Drain"), () => drain(node), { kind: "quiet" }) : nothing;
}

function drain(node) {
  change({
    title: t("Drain the node {name}", node),
    note: t("Its replicas move to other nodes while their brokers serve. It stays in the cluster."),
    action: t("Drain"),
    request: () => ({ method: "PATCH", path: path`nodes/${node.id}`, body: { drained: true }, version: node.version }),
    done: () => t("{name} is draining.", node),
  });
}

function undrain(node) {
  change({
    title: t("Undrain the node {name}", node),
    note: t("It holds replicas again, and its own broker returns to it."),
    action: t("Undrain"),
    request: () => ({ method: "PATCH", path: path`nodes/${node.id}`, body: { drained: false }, version: node.version }),
    done: () => t("Saved."),
  });
}

function changeVote(node, label) {
  change({
    title: `${node.name}: ${label}`,
    action: label,
    request: () => ({
      method: "PATCH",
      path: path`nodes/${node.id}`,
      body: { votes: node.vote === "none" },
      version: node.version,
    }),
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
