// The nodes that hold a broker's log, and which of them is its master.

import { watch } from "../../core/data.js";
import { inOwnLanguage } from "../../core/errors.js";
import { bytes } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { nodeLink } from "../../ui/links.js";
import { adminButton, badge, card, meter, notice, orDash, stacked, status, wordFor } from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { translateAlert } from "../alerts/kinds.js";

const STANDINGS = { "in-sync": t("In sync"), restarted: t("Restarted"), behind: t("Behind") };
const MOVES = { adding: t("Being added"), removing: t("Being removed") };

const isReplicated = ({ replication }) => replication?.replicas.length > 1 || replication?.wanted > 1;
const isInSync = (replica) => replica.standing === "in-sync";
const inSyncCount = (broker) => broker.replication.replicas.filter(isInSync).length;
/** The catalog has each replica's standing, and only a master that runs and a leader keep it true. */
const isCurrent = (broker) => !broker.error && watch("nodes").data?.items.every((node) => "present" in node) !== false;
const isUnderReplicated = (broker) => isReplicated(broker) && inSyncCount(broker) < broker.replication.wanted;

/** Nothing while every broker has as many replicas in sync as it should. */
export function underReplicated(brokers) {
  const names = brokers.filter(isUnderReplicated).map((broker) => broker.name);
  return names.length > 0 ? notice("warn", t("Under-replicated: {names}", { names: names.join(", ") })) : nothing;
}

/** Nothing for a broker on one node. So it is with `replicas`. */
export function replicaCount(broker) {
  if (!isReplicated(broker)) {
    return nothing;
  }
  if (!isCurrent(broker)) {
    return status(t("Replicas in sync: not known"), "warn");
  }
  const n = inSyncCount(broker);
  const all = Math.max(n, broker.replication.wanted);
  return status(t("{n} of {all} replicas in sync", { n, all }), n < all ? "warn" : "good");
}

export function replicas(broker) {
  if (!isReplicated(broker)) {
    return nothing;
  }
  const { master, epoch, trouble } = broker.replication;
  const kind = broker.error ? "no-master" : "too-few-replicas";
  const note = t("Epoch {epoch}. A send is acknowledged when all in sync have it.", { epoch });
  return card(
    { title: t("Replicas"), note, actions: replicaCount(broker) },
    html`
      ${trouble && notice("bad", inOwnLanguage(translateAlert({ kind, broker: broker.name }), trouble))}
      ${table(broker.replication.replicas, [
        { title: t("Node"), cell: (replica) => nodeOf(replica, master) },
        { title: t("State"), cell: (replica) => state(replica, isCurrent(broker)) },
        broker.replication.replicas.some(({ zone }) => zone) && { title: t("Zone"), cell: ({ zone }) => orDash(zone) },
        { title: "brokerId", kind: "number", minor: true, cell: (replica) => replica.brokerId },
        { title: t("Lag"), kind: "number", cell: (replica) => lag(replica, broker.storage) },
        actionsColumn((replica) => action(broker, replica)),
      ])}`,
  );
}

function nodeOf({ node, own }, master) {
  return html`
    ${nodeLink(node)}
    ${node === master ? badge(t("Master"), "info") : nothing}
    ${own ? badge(t("Own node")) : nothing}`;
}

function state(replica, isKnown) {
  const standing = wordFor(STANDINGS, replica.standing);
  const recorded = t("Last recorded: {standing}", { standing });
  return html`
    ${isKnown ? status(standing, isInSync(replica) ? "good" : "warn") : status(recorded, "")}
    ${replica.move && badge(wordFor(MOVES, replica.move), "warn")}`;
}

/** For one that is catching up, also how much of the log it has. */
function lag(replica, storage) {
  const { lagBytes } = replica;
  if (isInSync(replica) || lagBytes === undefined || !storage?.logBytes) {
    return bytes(lagBytes);
  }
  const copied = Math.max(0, storage.logBytes - lagBytes);
  const percent = Math.floor((100 * copied) / storage.logBytes);
  return stacked(bytes(lagBytes), meter(t("{percent}% copied", { percent }), copied, storage.logBytes));
}

function action(broker, replica) {
  if (replica.node === broker.replication.master) {
    return nothing;
  }
  if (isInSync(replica)) {
    return replica.move === "removing"
      ? nothing
      : adminButton(t("Make master"), () => handOver(broker, replica), { kind: "quiet" });
  }
  return broker.error ? adminButton(t("Force an election"), () => elect(broker, replica), { kind: "quiet" }) : nothing;
}

function handOver({ name }, { node }) {
  change({
    title: t("Make {node} the master", { node }),
    action: t("Make master"),
    request: () => ({ method: "POST", path: path`brokers/${name}/handover`, body: { to: node } }),
    done: () => t("{node} is the master.", { node }),
  });
}

function elect({ name }, { node }) {
  change({
    title: t("Make {node} the master", { node }),
    action: t("Force an election"),
    danger: true,
    confirmation: name,
    request: () => ({ method: "POST", path: path`brokers/${name}/elect`, body: { node } }),
    done: () => t("{node} is the master.", { node }),
  });
}
