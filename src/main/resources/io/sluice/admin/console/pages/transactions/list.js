import { watch } from "../../core/data.js";
import { count, timestamp } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { go, here, route } from "../../core/router.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { topicLink } from "../../ui/links.js";
import { filterChip, filterSwitch, listing, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { button, card, code, empty, loaded, notice, status, when } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { closeDrawer, messageDrawer } from "../messages/drawer.js";

const OUTCOMES = {
  commit: {
    title: t("Commit transactions"),
    action: t("Commit"),
    done: (n) => plural(n, "Committed {n} transaction.", "Committed {n} transactions."),
  },
  "roll-back": {
    title: t("Roll transactions back"),
    action: t("Roll back"),
    done: (n) => plural(n, "Rolled back {n} transaction.", "Rolled back {n} transactions."),
  },
};

export function transactionsPage() {
  const { group, topic, open } = route.query;
  let shown = [];
  const list = listing({
    path: "transactions",
    filters: ["stuck", "group", "topic"],
    draw(items) {
      shown = items;
      return transactionTable(items);
    },
    none: empty(t("No pending transactions"), t("A transaction waits here until it is committed or rolled back.")),
  });
  const stuck = { stuck: true, group, topic };
  const disabled = !shown.some((each) => each.stuck);
  const controls = toolbar(
    filterSwitch("stuck", t("Only stuck")),
    filterChip("group", t("Producer group")),
    filterChip("topic", t("Topic")),
    html`<span class="grow"></span>`,
    button(t("Roll back all stuck"), () => settle("roll-back", stuck), { kind: "danger", disabled }),
    button(t("Commit all stuck"), () => settle("commit", stuck), { disabled }),
  );
  const note = t("Messages that no consumer sees until they are committed. Stuck ones wait for you.");
  return page(
    { title: t("Transactions"), note },
    html`${card({}, html`${controls}${list}`)}${open ? opened(open, shown) : nothing}`,
  );
}

function transactionTable(items) {
  const target = ({ id }) => here({ open: id });
  const ofGroup = ({ group }) => html`<a href=${here({ group, cursor: undefined })}>${group}</a>`;
  return table(
    items,
    [
      { title: t("Prepared"), cell: (each) => html`<a href=${target(each)}>${when(each.preparedAt)}</a>` },
      { title: t("State"), cell: stateOf },
      { title: t("Producer group"), kind: "clipped", cell: ofGroup },
      { title: t("Topic"), minor: true, cell: (each) => topicLink(each.topic) },
      { title: t("Key"), kind: "clipped", cell: (each) => code(each.key) },
      { title: t("Checks"), kind: "number", minor: true, cell: (each) => count(each.checks) },
      { title: t("Producers to ask"), kind: "number", minor: true, cell: (each) => count(each.producers) },
    ],
    { key: ({ id }) => id, open: (each) => go(target(each)) },
  );
}

function stateOf({ stuck }) {
  return stuck ? status(t("Stuck"), "warn") : status(t("Waiting"), "info");
}

function opened(id, shown) {
  const resource = watch(path`transactions/${id}`, {}, { slot: "open transaction", everyMs: 0 });
  const actions = html`
    ${button(t("Roll back"), () => settle("roll-back", { ids: [id] }), { kind: "danger" })}
    ${button(t("Commit"), () => settle("commit", { ids: [id] }), { kind: "primary" })}`;
  const factsOf = (transaction) => [
    [t("State"), stateOf(transaction)],
    [t("Producer group"), transaction.group],
    [t("Checks"), count(transaction.checks)],
    [t("Last check"), transaction.checkedAt && timestamp(transaction.checkedAt)],
  ];
  return messageDrawer({ title: t("Transaction"), siblings: shown.map((each) => each.id), actions }, (show) =>
    loaded(resource, (transaction) =>
      transaction.message
        ? show(transaction.message, factsOf(transaction))
        : notice("bad", t("Its message is damaged, so it can only be rolled back.")),
    ),
  );
}

function settle(outcome, choice) {
  const { title, action, done } = OUTCOMES[outcome];
  change({
    title,
    action,
    danger: true,
    request: () => ({ method: "POST", path: `transactions/${outcome}`, body: choice }),
    done(settled) {
      closeDrawer();
      const names = settled.unreachable.map((each) => each.broker).join(", ");
      const silent = names && t("No answer from {names}, whose share is left out.", { names });
      return `${done(settled.count)} ${silent}`.trim();
    },
  });
}
