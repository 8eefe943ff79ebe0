// A group's members with the queues that each reads, and its recent rebalances.
import { watch } from "../../core/data.js";
import { count, dateTime, sum } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { span } from "../../ui/fields.js";
import { localListing } from "../../ui/listing.js";
import {
  card,
  code,
  empty,
  groupButton,
  loaded,
  orDash,
  partial,
  stacked,
  status,
  unlessUnreachable,
  when,
  wordFor,
} from "../../ui/parts.js";
import { actionsColumn, table } from "../../ui/table.js";
import { memberDrawer, memberLink } from "./member.js";

const MAX_REBALANCES = 10;
const KINDS = { sluice: "Sluice", rocketmq: "RocketMQ", grpc: "gRPC", http: "HTTP", proxy: t("Proxy") };

const STANDINGS = {
  active: t("Active"),
  standby: t("Standing by"),
  denied: t("Denied"),
  evicted: t("Evicted"),
  "wrong-mode": t("Wrong mode"),
};

export function membersTab(group, resource, lag) {
  const none = empty(
    t("Nobody is connected"),
    t("Start a consumer in this group. It goes on from the group's offsets."),
  );
  const draw = ({ members, unreachable }) =>
    members.length > 0
      ? localListing(members, (rows) => memberTable(group, rows, lag))
      : unlessUnreachable(unreachable, none);
  const actions = groupButton(group, t("Rebalance"), () => rebalance(group));
  return html`
    ${card({ title: t("Members"), actions }, loaded(resource, draw))}
    ${rebalances(group)}
    ${memberDrawer(group)}`;
}

function memberTable(group, members, lag) {
  const byOwner = Map.groupBy(lag?.queues ?? [], (queue) => queue.owner);
  const queuesOf = (member) => byOwner.get(member.id) ?? [];
  const standing = (member) => {
    const until = member.standing === "evicted" ? group.evictedUntil[member.id] : undefined;
    const tone = { active: "good", standby: "" }[member.standing] ?? "bad";
    return stacked(
      status(wordFor(STANDINGS, member.standing), tone),
      until && t("Until {time}", { time: dateTime(until) }),
    );
  };
  const action = (member) =>
    groupButton(group, member.standing === "evicted" ? t("Readmit") : t("Evict"), () => evict(group, member), {
      kind: "quiet",
    });
  return table(members, [
    { title: t("Member"), kind: "long", cell: (member) => stacked(memberLink(member.id), originOf(member)) },
    { title: t("State"), cell: standing },
    { title: t("Assignment"), kind: "wide", cell: (member) => assignment(group, member, queuesOf(member)) },
    group.mode !== "shared" && {
      title: t("Lag"),
      kind: "number",
      cell: (member) => partial(count, lag && sum(queuesOf(member), (queue) => queue.lag), lag?.unreachable),
    },
    actionsColumn(action),
  ]);
}

function originOf({ id, kind, name, connections }) {
  const hosts = new Set(connections.map(({ address }) => address?.replace(/:\d+$/, "")));
  return [wordFor(KINDS, kind), name !== id && name, ...hosts].filter(Boolean).join(" · ");
}

function assignment(group, { subscriptions }, queues) {
  const onBroker = ([broker, own]) =>
    html`<span class="chip">${broker} <b>${own.map((each) => each.queue).join(", ")}</b></span>`;
  const ofTopic = ([topic, tags]) => {
    const own = queues.filter((queue) => queue.topic === topic);
    const chips = [...Map.groupBy(own, (queue) => queue.broker)].map(onBroker);
    return html`
      <div class="assignment">
        <span>${topic} ${tags === "*" ? nothing : code(tags)}</span>
        ${group.mode === "shared" ? t("Any queue") : orDash(chips)}
      </div>`;
  };
  return Object.entries(subscriptions).map(ofTopic);
}

function rebalances(group) {
  const { data } = watch(path`groups/${group.name}/rebalances`);
  if (!data?.items.length) {
    return nothing;
  }
  return card(
    { title: t("Recent rebalances") },
    table(
      data.items.slice(0, MAX_REBALANCES),
      [
        { title: t("Time"), cell: (each) => when(each.at) },
        { title: t("Broker"), cell: (each) => each.broker },
        { title: t("Cause"), kind: "wide", cell: (each) => each.cause },
        { title: t("Active members"), kind: "number", minor: true, cell: (each) => count(each.activeMembers) },
        { title: t("Queues moved"), kind: "number", cell: (each) => count(each.moved) },
      ],
      { stacks: true },
    ),
  );
}

function rebalance(group) {
  change({
    title: t("Rebalance {name}", group),
    note: t("Every queue is taken back and dealt out again."),
    action: t("Rebalance"),
    request: () => ({ method: "POST", path: path`groups/${group.name}/rebalance` }),
    done: () => t("{name} is rebalancing.", group),
  });
}

function evict(group, member) {
  const isOut = member.standing === "evicted";
  const action = isOut ? t("Readmit") : t("Evict");
  change({
    title: `${member.id}: ${action}`,
    action,
    values: { forMs: 60_000 },
    fields: [!isOut && span("forMs", t("For how long"), { required: true, hint: t("It gets no queues meanwhile.") })],
    request: ({ forMs = 0 }) => ({
      method: "POST",
      path: path`groups/${group.name}/evict`,
      body: { member: member.id, forMs },
    }),
    done: () => t("Saved."),
  });
}
