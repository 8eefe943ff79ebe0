import { watch } from "../../core/data.js";
import { amount, bytes, duration, rate } from "../../core/format.js";
import { t } from "../../core/i18n.js";
import { html, nothing } from "../../core/view.js";
import { BINARY_STEPS, chart, decimalSteps } from "../../ui/chart.js";
import { notice, unreachable } from "../../ui/parts.js";

const CHARTS = [
  {
    title: t("Messages"),
    format: rate,
    steps: decimalSteps(0.1),
    series: [
      { label: t("In"), key: "messagesInPerSecond", color: "teal" },
      { label: t("Out"), key: "messagesOutPerSecond", color: "violet" },
    ],
  },
  {
    title: t("Send latency"),
    format: duration,
    steps: decimalSteps(0.01),
    series: [
      { label: t("Median"), key: "sendP50Ms", color: "teal", isNoSum: true },
      { label: "p99", key: "sendP99Ms", color: "violet", isNoSum: true },
    ],
  },
  { title: t("Backlog"), format: amount, series: [{ label: t("All groups"), key: "backlog", color: "amber" }] },
  {
    title: t("Disk"),
    format: bytes,
    steps: BINARY_STEPS,
    series: [
      { label: t("Log"), key: "logBytes", color: "teal" },
      { label: t("Least free"), key: "freeBytes", isNoSum: true },
    ],
  },
];

/** The last hour of one broker, or without a name of all. */
export function brokerCharts(broker) {
  const { data, error } = watch("history", { broker });
  return html`
    ${error && notice("bad", error.message)}
    ${broker ? nothing : unreachable(data?.unreachable)}
    <div class="columns">${CHARTS.map((spec) => chart(spec, data))}</div>`;
}
