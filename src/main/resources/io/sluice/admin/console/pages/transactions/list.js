import { watch } from "../../core/data.js";
import { count, timestamp } from "../../core/format.js";
import { plural, t } from "../../core/i18n.js";
import { go, here, route } from "../../core/router.js";
import { isAdmin } from "../../core/session.js";
import { path } from "../../core/url.js";
import { html, nothing } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { reportSettled } from "../../ui/effects.js";
import { topicLink } from "../../ui/links.js";
import { filterChip, filterSwitch, listing, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { adminButton, card, code, empty, loaded, notice, status, when } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { closeDrawer, messageDrawer, nameOf } from "../messages/drawer.js";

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
    adminButton(t("Roll back all stuck"), () => settle("roll-back", stuck), { kind: "danger", disabled }),
    adminButton(t("Commit all stuck"), () => settle("commit", stuck), { disabled }),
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
  // Only an admin may read its message.
  const resource = isAdmin()
    ? watch(path`transactions/${id}`, {}, { everyMs: 0 })
    : { error: { message: t("You do not have the right to do this.") } };
  const disabled = !resource.data;
  const settleIt = (outcome) => () => settle(outcome, { ids: [id] }, nameOf(id, resource.data));
  const actions = html`
    ${adminButton(t("Roll back"), settleIt("roll-back"), { kind: "danger", disabled })}
    ${adminButton(t("Commit"), settleIt("commit"), { kind: "primary", disabled })}`;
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

function settle(outcome, choice, note) {
  const { title, action, done } = OUTCOMES[outcome];
  change({
    title,
    note,
    action,
    danger: true,
    request: () => ({ method: "POST", path: `transactions/${outcome}`, body: choice }),
    done(settled) {
      closeDrawer();
      return reportSettled(done(settled.count), settled);
    },
  });
}
