// Why a topic is as it is, or why there is none.
import { watch } from "../../core/data.js";
import { t } from "../../core/i18n.js";
import { href } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { icon } from "../../ui/icons.js";
import { card, chips, loaded, notice, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { auditTrail } from "../governance/audit.js";

const ASPECTS = {
  name: t("Name"),
  switch: t("Creation on first send"),
  rule: t("Rule"),
  limits: t("Limits"),
  request: t("Request"),
  origin: t("Origin"),
  queues: t("Queues"),
  brokers: t("Brokers"),
  permission: t("Permission"),
  "message-type": t("Message type"),
  access: t("Access"),
  baseline: t("Baseline"),
};

export function explanation(name) {
  return loaded(
    watch(path`topics/${name}/explanation`),
    (found) => html`
      ${card({ title: t("Findings"), note: found.summary }, findings(found))}
      ${found.history.length > 0 ? history(name, found.history) : nothing}
      ${routes(found)}`,
  );
}

function findings(found) {
  const byAspect = Map.groupBy(found.findings, (finding) => finding.aspect);
  return html`<ul class="findings">${[...byAspect].map(aspectOf)}</ul>`;
}

function aspectOf([aspect, all]) {
  const isObstacle = all.some((finding) => finding.obstacle);
  const warning = html`<span class="unseen">${t("Warning")}</span>`;
  return html`
    <li class=${isObstacle ? "bad" : ""}>
      ${icon(isObstacle ? "warning" : "dot")}
      <strong>${wordFor(ASPECTS, aspect)}${isObstacle ? warning : nothing}</strong>
      <div>${all.map((finding) => html`<p>${finding.text}</p>`)}</div>
    </li>`;
}

function history(name, entries) {
  const all = html`<a href=${href("governance", { tab: "audit", subject: name })}>${t("See all")}</a>`;
  return card({ title: t("History"), actions: all }, auditTrail(entries));
}

function routes({ nameServers, nameServersAgree }) {
  const entry = ({ broker, writeQueues, address }) => `${broker} × ${writeQueues} · ${address ?? t("Offline")}`;
  const routeOf = ({ route, error }) => (route ? chips(route.brokers.map(entry)) : (error ?? t("No route")));
  return card(
    { title: t("What the name servers say") },
    html`
      ${nameServersAgree ? nothing : notice("warn", t("They do not all give the same route."))}
      ${table(nameServers, [
        { title: t("Node"), cell: (server) => server.node },
        { title: t("Route"), kind: "wide", cell: routeOf },
      ])}`,
  );
}
