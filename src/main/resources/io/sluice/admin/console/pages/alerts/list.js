import { watch } from "../../core/data.js";
import { t } from "../../core/i18n.js";
import { href, route } from "../../core/router.js";
import { isAdmin } from "../../core/session.js";
import { html } from "../../core/view.js";
import { change } from "../../ui/change.js";
import { number, text } from "../../ui/fields.js";
import { filterMenu, listing, segments, toolbar } from "../../ui/listing.js";
import { page } from "../../ui/page.js";
import { adminButton, card, empty } from "../../ui/parts.js";
import { ALERT_KINDS } from "./kinds.js";
import { alertTable, noAlerts } from "./table.js";

export function alertsPage() {
  const state = route.query.state === "cleared" ? "cleared" : "open";
  const settings = isAdmin() && watch("alerting").data;
  const states = { open: t("Still open"), cleared: t("Cleared") };
  const noneCleared = empty(t("No alert has cleared"), t("Open alerts move here when their cause is gone."));
  return page(
    {
      title: t("Alerts"),
      actions: adminButton(t("Thresholds"), () => editThresholds(settings), { disabled: !settings }),
    },
    card(
      {},
      html`
        ${toolbar(
          segments(t("State"), states, state, (value) => href("alerts", { state: value })),
          filterMenu("kind", t("Any kind"), ALERT_KINDS),
        )}
        ${listing({
          path: "alerts",
          filters: ["kind"],
          query: { cleared: state === "cleared" },
          draw: alertTable,
          none: state === "cleared" ? noneCleared : noAlerts(),
        })}`,
    ),
  );
}

function editThresholds(settings) {
  change({
    title: t("Thresholds"),
    note: t("A threshold of 0 turns its alert off."),
    action: t("Save"),
    values: settings,
    fields: [
      number("lag", t("Lag"), { half: true, hint: t("For subscriptions without an alarm of their own.") }),
      number("diskPercent", t("Disk used, in percent"), { half: true }),
      number("hotQueueRate", t("Hot topic"), { half: true, hint: t("Messages a second for each queue.") }),
      number("skewRatio", t("Skewed topic"), { half: true, hint: t("One queue's rate, in times the others' mean.") }),
      text("webhookUrl", t("Webhook"), { hint: t("Alerts are posted here. Its path is never shown again.") }),
    ],
    request: (_, changes) => ({ method: "PATCH", path: "alerting", body: changes, version: settings.version }),
    done: () => t("Saved."),
  });
}
