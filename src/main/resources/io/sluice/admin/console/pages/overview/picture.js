// The cluster as messages see it: from producers through the brokers to consumers, with the name servers above and
// the catalog's voters below.

import { watch } from "../../core/data.js";
import { byteRate, rate, sum } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { session } from "../../core/session.js";
import { html, nothing } from "../../core/view.js";
import { brokerHref, nodeHref } from "../../ui/links.js";
import { card, loaded, partial, status } from "../../ui/parts.js";
import { named, nodeTone, presenceOf, voteOf } from "../brokers/nodes.js";
import { brokerState, diskMeter, watchBrokers } from "../brokers/parts.js";
import { replicaCount } from "../brokers/replicas.js";

export function clusterPicture() {
  const brokers = watchBrokers();
  const draw = (nodes) => {
    const members = named(nodes.items.length > 0 ? nodes.items : standalone());
    return loaded(
      brokers,
      ({ items }) => html`
        <div class="picture" role="group" aria-label=${t("The cluster")}>
          ${nameServers(members)}
          ${end("producers", t("Producers"), items, "in")}
          <ul class="brokers">${items.map(broker)}</ul>
          ${end("consumers", t("Consumers"), items, "out")}
          ${voters(members)}
        </div>`,
    );
  };
  return card({}, loaded(watch("nodes"), draw));
}

/** A node that is in no cluster lists no nodes, but its settings say what it is. */
function standalone() {
  const data = session().data.role === "member" ? undefined : watch("config", {}, { everyMs: 0 }).data;
  const roles = data?.settings.find((setting) => setting.name === "roles").value;
  return data ? [{ broker: data.node, roles: roles.split(/\W+/), vote: "none", present: true }] : [];
}

function nameServers(nodes) {
  const serving = nodes.filter((node) => node.roles.includes("namesrv"));
  return tier("name-servers", t("Name servers"), serving, (node) => (node.present ? "" : presenceOf(node)));
}

function voters(nodes) {
  const voting = nodes.filter((node) => node.vote !== "none");
  return tier("voters", t("Catalog"), voting, (node) => (node.present ? voteOf(node) : presenceOf(node)));
}

function tier(place, label, nodes, noteOf) {
  const pill = (node) => html`
    <li>
      <a href=${nodeHref(node.name)}>${status(node.name, nodeTone(node))}<small>${noteOf(node)}</small></a>
    </li>`;
  return nodes.length > 0
    ? html`<div class="tier ${place}"><h3>${label}</h3><ul>${nodes.map(pill)}</ul></div>`
    : nothing;
}

function end(place, label, brokers, direction) {
  const messages = sum(brokers, (each) => each.activity?.[direction].messagesPerSecond);
  const volume = sum(brokers, (each) => each.activity?.[direction].bytesPerSecond);
  const silent = brokers.filter((each) => each.error).map((each) => each.name);
  return html`
    <div class="end ${place} ${messages > 0 ? "flowing" : ""}">
      <h3>${label}</h3>
      <strong>${partial(rate, messages, silent)}</strong>
      <svg class="pipe" aria-hidden="true"><line x1="2" x2="100%" y1="50%" y2="50%"></line></svg>
      <small>${partial(byteRate, volume, silent)}</small>
    </div>`;
}

function broker(each) {
  const { name, address, queues, activity, error } = each;
  return html`
    <li>
      <a class="broker ${error ? "down" : ""}" href=${brokerHref(name)}>
        <header><strong>${name}</strong>${brokerState(each)}</header>
        <small>${[address, plural(queues, "{n} queue", "{n} queues")].filter(Boolean).join(" · ")}</small>
        ${replicaCount(each)}
        <dl>
          <div><dt>${t("In")}</dt><dd>${rate(activity?.in.messagesPerSecond)}</dd></div>
          <div><dt>${t("Out")}</dt><dd>${rate(activity?.out.messagesPerSecond)}</dd></div>
        </dl>
        ${diskMeter(each)}
      </a>
    </li>`;
}
