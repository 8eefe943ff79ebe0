import { t } from "../../core/i18n.js";
import { html } from "../../core/view.js";
import { brokerLink, groupLink, joined } from "../../ui/links.js";
import { filterMenu, listing, searchBox, toolbar } from "../../ui/listing.js";
import { card, chips, code, empty, orDash, stacked, when, wordFor } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

const KINDS = { sluice: "Sluice", rocketmq: "RocketMQ", grpc: "gRPC", unknown: t("Unknown") };

/** The connections to one broker, or without a name to all. */
export function clients(broker) {
  const draw = (items) =>
    table(
      items,
      [
        { title: t("Client"), cell: (client) => stacked(code(client.id), client.address) },
        { title: t("Kind"), cell: (client) => stacked(wordFor(KINDS, client.kind), client.version) },
        !broker && { title: t("Broker"), cell: (client) => brokerLink(client.broker) },
        { title: t("Produces for"), minor: true, cell: (client) => chips(client.producerGroups) },
        {
          title: t("Consumes for"),
          kind: "wide",
          cell: (client) => orDash(joined(client.consumerGroups.map((group) => groupLink(group)))),
        },
        { title: t("Connected"), minor: true, cell: (client) => when(client.since) },
      ],
      { stacks: true },
    );
  const none = empty(t("Nobody is connected"), t("Give a producer or a consumer the address of a name server."));
  return card(
    {},
    html`
      ${toolbar(searchBox(t("Search by id or address")), filterMenu("kind", t("Any kind"), KINDS))}
      ${listing({ path: "clients", filters: ["q", "kind"], query: { broker }, draw, none })}`,
  );
}
