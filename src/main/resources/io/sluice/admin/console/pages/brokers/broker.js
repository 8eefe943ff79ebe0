import { watch } from "../../core/data.js";
import { bytes, count, duration } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, here, href, route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { choice, several } from "../../ui/fields.js";
import { segments } from "../../ui/listing.js";
import { page, tabs } from "../../ui/page.js";
import { adminButton, loaded, notice, stats } from "../../ui/parts.js";
import { brokerCharts } from "./charts.js";
import { clients } from "./clients.js";
import { BROKER_MODES, brokerState, flowStat, isDrained, watchBrokers } from "./parts.js";
import { removals } from "./removals.js";
import { replicas } from "./replicas.js";
import { settings } from "./settings.js";

export function brokerPage(name) {
  const resource = watch(path`brokers/${name}`);
  const broker = resource.data;
  return page(
    {
      title: name,
      parent: [t("Brokers"), href("brokers")],
      badges: broker && brokerState(broker),
      note: broker && [broker.cluster, broker.address].filter(Boolean).join(" · "),
      actions: broker && actions(broker),
    },
    loaded(resource, details),
  );
}

function actions(broker) {
  const others = watchBrokers().data?.items.filter((each) => each.name !== broker.name) ?? [];
  return html`
    <a class="button" href=${href("topics", { broker: broker.name })}>${t("Its topics")}</a>
    ${adminButton(t("Edit"), () => edit(broker))}
    ${adminButton(t("Drain"), () => drain(broker, others), { disabled: broker.queues === 0 || others.length === 0 })}
    ${broker.error && adminButton(t("Remove"), () => remove(broker), { kind: "danger" })}`;
}

function details(broker) {
  const { name, error, activity, storage, queues, leavingQueues, retentionMs } = broker;
  return html`
    ${error && notice("bad", `${t("{name} is unreachable, so its figures are not known.", broker)}\n${error}`)}
    ${isDrained(broker) ? notice("good", t("It holds no queues, so it is safe to stop.")) : nothing}
    ${stats([
      flowStat(t("In"), activity?.in),
      flowStat(t("Out"), activity?.out),
      [t("Queues"), count(queues), leavingQueues > 0 ? t("{n} leaving", { n: leavingQueues }) : ""],
      [t("Log"), bytes(storage?.logBytes), t("Kept for {time}", { time: duration(retentionMs) })],
      archiveStat(storage?.archive),
      [t("Free"), bytes(storage?.freeBytes), storage && t("{size} reserved", { size: bytes(storage.reserveBytes) })],
    ])}
    ${replicas(broker)}
    ${removals({ broker: name })}
    ${tabs([
      { id: "load", label: t("Load"), draw: () => brokerCharts(name) },
      { id: "settings", label: t("Settings"), draw: () => settingsOf(broker) },
      { id: "clients", label: t("Clients"), count: activity?.connections, draw: () => clients(name) },
    ])}`;
}

function archiveStat(archive) {
  const waiting =
    archive?.lagBytes > 0 &&
    t("{size} has waited {time}", { size: bytes(archive.lagBytes), time: duration(archive.lagMs) });
  return [t("Archive"), bytes(archive?.bytes), waiting || (archive && t("Up to date"))];
}

/** Settings belong to a node, and a broker may have replicas on several. */
function settingsOf({ name, replication }) {
  const nodes = replication?.replicas.map((replica) => replica.node) ?? [];
  if (nodes.length < 2) {
    return settings(nodes[0] ?? name);
  }
  const chosen = nodes.includes(route.query.node) ? route.query.node : (replication.master ?? nodes[0]);
  const words = Object.fromEntries(nodes.map((node) => [node, node]));
  return settings(
    chosen,
    segments(t("Node"), words, chosen, (node) => here({ node })),
  );
}

function edit(broker) {
  change({
    title: t("Edit {name}", broker),
    action: t("Save"),
    values: broker,
    fields: [
      choice("mode", t("Mode"), { words: BROKER_MODES }),
      choice("kind", t("Kind"), {
        words: { normal: t("Normal"), special: t("Special") },
        hint: t("A special broker gets a topic only when it is named."),
      }),
    ],
    request: (body) => ({ method: "PATCH", path: path`brokers/${broker.name}`, body, version: broker.version }),
    done: () => t("Saved."),
  });
}

function drain(broker, others) {
  change({
    title: t("Drain {name}", broker),
    note: t("Its topics get as many queues elsewhere. Its own go once they have been read."),
    action: t("Drain"),
    danger: true,
    fields: [
      several("to", t("Move to"), {
        names: others.map((each) => each.name),
        hint: t("With none chosen, all that are eligible."),
      }),
    ],
    request: (body) => ({ method: "POST", path: path`brokers/${broker.name}/drain`, body }),
    done: () => t("{name} is draining.", broker),
  });
}

function remove(broker) {
  change({
    title: t("Remove {name}", broker),
    action: t("Remove"),
    danger: true,
    request: () => ({ method: "DELETE", path: path`brokers/${broker.name}` }),
    done() {
      go(href("brokers"));
      return t("Removed {name}.", broker);
    },
  });
}
