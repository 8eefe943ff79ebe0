import { amount } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { go, href, route } from "../../core/router.js";
import { isViewer } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { number } from "../../ui/fields.js";
import { topicLink } from "../../ui/links.js";
import { listing, searchBox, segments, toolbar } from "../../ui/listing.js";
import { adminButton, badge, button, card, empty, orDash, stacked, when, wordFor } from "../../ui/parts.js";
import { only, TOPIC_SETTINGS } from "../../ui/settings.js";
import { actionsColumn, table } from "../../ui/table.js";
import { watchBrokers } from "../brokers/parts.js";
import { nameField, placementFields } from "../topics/fields.js";

const STATUSES = {
  pending: t("Pending"),
  approved: t("Approved"),
  rejected: t("Rejected"),
  overtaken: t("Created otherwise"),
};
const TONES = { pending: "warn", approved: "good", rejected: "bad" };

export function requestsTab() {
  const { status = "pending" } = route.query;
  const brokers = watchBrokers().data?.items;
  const views = { pending: t("Pending"), approved: t("Approved"), rejected: t("Rejected"), all: t("All") };
  const controls = toolbar(
    segments(t("State"), views, status, (value) => href("governance", { status: value })),
    searchBox(t("Search requests")),
    html`<span class="grow"></span>`,
    button(t("Request a topic"), fileRequest, { kind: "primary", symbol: "plus", denied: isViewer() }),
  );
  const list = listing({
    path: "topic-requests",
    filters: ["q"],
    query: { status: status === "all" ? undefined : status },
    draw: (requests) => requestTable(requests, brokers),
    none: empty(t("No requests here"), t("File one, or add a rule under which first sends need approval.")),
  });
  return card({}, html`${controls}${list}`);
}

function requestTable(requests, brokers) {
  const canApprove = ({ status }) => status === "pending" || status === "rejected";
  const actions = (request) => html`
    ${
      request.status === "pending"
        ? adminButton(t("Reject"), () => reject(request), { kind: "danger" })
        : adminButton(t("Forget"), () => forget(request), { kind: "quiet" })
    }
    ${canApprove(request) ? adminButton(t("Approve"), () => approve(request, brokers)) : nothing}`;
  return table(
    requests,
    [
      { title: t("Topic"), kind: "wide", cell: subjectOf },
      { title: t("Owners"), kind: "value", minor: true, cell: (request) => orDash(request.owners.join(", ")) },
      { title: t("Messages a day"), kind: "number", minor: true, cell: (request) => amount(request.messagesPerDay) },
      { title: t("Filed"), kind: "clipped", minor: true, cell: ({ filed }) => stacked(when(filed.at), filed.actor) },
      { title: t("State"), kind: "value", cell: stateOf },
      actionsColumn(actions),
    ],
    { key: (request) => request.name },
  );
}

function subjectOf({ name, firstSend, didYouMean, description, filed }) {
  return stacked(
    html`
      ${topicLink(name)}
      ${firstSend ? badge(t("From a refused send")) : nothing}
      ${didYouMean && badge(t("Close to {name}", { name: didYouMean }), "warn")}`,
    [description, filed.reason].filter(Boolean).join(" · "),
  );
}

function stateOf({ status, decided }) {
  return stacked(badge(wordFor(STATUSES, status), TONES[status]), decided?.reason);
}

export function fileRequest() {
  change({
    title: t("Request a topic"),
    note: t("The topic is created when an operator approves."),
    action: t("File the request"),
    fields: [
      nameField,
      { ...only(TOPIC_SETTINGS, "owners")[0], required: true, half: true },
      number("messagesPerDay", t("Messages a day"), {
        required: true,
        half: true,
        hint: t("One queue for each million."),
      }),
      ...only(TOPIC_SETTINGS, "description", "labels", "messageType"),
    ],
    request: (body) => ({ method: "POST", path: "topic-requests", body }),
    done(request) {
      go(href("governance"));
      return t("Requested {name}.", request);
    },
  });
}

function approve(request, brokers) {
  change({
    title: t("Approve {name}", request),
    action: t("Approve"),
    fields: [...placementFields(brokers), ...only(TOPIC_SETTINGS, "retentionMs", "retentionBytes")],
    request: ({ sizing, ...body }) => ({ ...about(request, "/approve"), method: "POST", body }),
    done: (topic) => html`${t("Approved and created:")} ${topicLink(topic.name)}`,
  });
}

function reject(request) {
  change({
    title: t("Reject {name}", request),
    note: t("Whoever sends to this topic is told the reason."),
    action: t("Reject"),
    reason: "required",
    request: () => ({ ...about(request, "/reject"), method: "POST" }),
    done: () => t("Rejected {name}.", request),
  });
}

function forget(request) {
  change({
    title: t("Forget the request for {name}", request),
    action: t("Forget"),
    request: () => ({ ...about(request), method: "DELETE" }),
    done: () => t("Removed {name}.", request),
  });
}

function about({ name, version }, verb = "") {
  return { path: path`topic-requests/${name}` + verb, version };
}
