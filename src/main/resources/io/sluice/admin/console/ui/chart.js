import { clock } from "../core/format.js";
import { t } from "../core/i18n.js";
import { theme } from "../core/theme.js";
import { html, keep, nothing, update } from "../core/view.js";
import uPlot from "../lib/uplot/uPlot.esm.js";
import { partial } from "./parts.js";

const HEIGHT = 168;
const MIN_SPAN_S = 120;
const TIME_STEPS_S = [10, 30, 60, 120, 300, 600, 900, 1800, 3600];
export const BINARY_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

/** For an axis, from the least step that its labels can tell apart. */
export function decimalSteps(least) {
  return Array.from({ length: 16 }, (_, power) =>
    [1, 2, 5].map((n) => Number((n * least * 10 ** power).toPrecision(1))),
  ).flat();
}

/**
 * Draws a history of the API's over time. Each of the `series` has a `label`, the `key` of its figure in a point, and
 * a `color`, without which it is only in the legend. That shows the point under the pointer, or else the last.
 * Points that lack a broker's share are dashed. A series that `isNoSum` is then not known to be too low.
 */
export function chart(spec, history) {
  const plot = keep(`chart ${spec.title} ${theme}`, () => new Plot(spec));
  plot.show(history);
  const point = plot.pointedAt ?? history?.points.at(-1);
  const entry = ({ label, key, color, isNoSum }) => html`
    <div class=${color ?? nothing}>
      <dt>${label}</dt><dd>${partial(spec.format, point?.[key], point?.missingBrokers, isNoSum ? "≈" : "≥")}</dd>
    </div>`;
  const names = [...new Set(history?.points.flatMap((each) => each.missingBrokers))].join(", ");
  const why =
    history?.unreachable.length > 0
      ? t("Not known: a broker is unreachable.")
      : t("The first point comes within 10 seconds.");
  const waiting = html`<p class="waiting">${why}</p>`;
  return html`
    <figure class="card chart">
      <figcaption>
        <h2>${spec.title}<small>${plot.pointedAt && clock(plot.pointedAt.at)}</small></h2>
        <dl class="legend">${spec.series.map(entry)}</dl>
      </figcaption>
      ${plot.element}
      ${history?.points.length === 0 ? waiting : nothing}
      ${names && html`<p class="lesser">${t("Dashed lines lack the share of {names}.", { names })}</p>`}
    </figure>`;
}

class Plot {
  element = document.createElement("div");
  pointedAt;
  #lines;
  #plot;
  #resizes;
  #history;
  #points = [];

  constructor({ series, format, steps = decimalSteps(1) }) {
    this.#lines = series.filter((each) => each.color);
    const axis = {
      stroke: colorOf("muted"),
      font: `11px ${getComputedStyle(document.body).fontFamily}`,
      ticks: { show: false },
      grid: { stroke: colorOf("line-soft"), width: 1 },
    };
    const options = {
      width: 0,
      height: HEIGHT,
      padding: [10, 28, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, sync: { key: "time" } },
      scales: {
        x: { range: timeRange },
        y: { range: (_plot, _min, max) => [0, Math.max(max * 1.15 || 4, 2 * steps[0])] },
      },
      axes: [
        { ...axis, grid: { show: false }, size: 28, space: 70, incrs: TIME_STEPS_S, values: timeLabels },
        {
          ...axis,
          size: 68,
          space: 32,
          values: (_, ticks) => ticks.map(format),
          incrs: steps,
        },
      ],
      series: [{}, ...this.#lines.map(lineOf).flatMap((line) => [line, { ...line, fill: undefined, dash: [3, 4] }])],
      hooks: { setCursor: [(plot) => this.#pointAt(plot.cursor.idx)] },
    };
    this.element.className = "plot";
    this.element.ariaHidden = "true";
    this.#plot = new uPlot(options, this.#columns(), this.element);
    this.#resizes = new ResizeObserver(() => this.#plot.setSize({ width: this.element.clientWidth, height: HEIGHT }));
    this.#resizes.observe(this.element);
  }

  show(history) {
    if (history !== this.#history) {
      this.#history = history;
      this.#points = history ? withGaps(history) : [];
      this.#plot.setData(this.#columns());
    }
  }

  close() {
    this.#resizes.disconnect();
    this.#plot.destroy();
  }

  #columns() {
    const times = this.#points.map((point) => new Date(point.at) / 1000);
    const column = (key, isWhole) =>
      this.#points.map((point) => (isWhole === !point.missingBrokers?.length ? (point[key] ?? null) : null));
    return [times, ...this.#lines.flatMap(({ key }) => [column(key, true), column(key, false)])];
  }

  #pointAt(index) {
    if (this.pointedAt !== this.#points[index]) {
      this.pointedAt = this.#points[index];
      update();
    }
  }
}

/** A line must not bridge a time in which nothing was recorded. */
function withGaps({ points, stepMs }) {
  return points.flatMap((point, index) => {
    const dueMs = Date.parse(point.at) + stepMs;
    return Date.parse(points[index + 1]?.at) > dueMs ? [point, { at: dueMs }] : [point];
  });
}

function lineOf({ color }) {
  const stroke = colorOf(color);
  return {
    stroke,
    fill: stroke.replace(")", ", 0.09)"),
    width: 1.75,
    points: { show: false, size: 4, fill: stroke, filter: lonePoints },
  };
}

/** A value between two gaps makes no line, and so needs a dot. */
function lonePoints(plot, series) {
  const values = plot.data[series];
  const isKnown = (index) => typeof values[index] === "number";
  return [...values.keys()].filter((index) => isKnown(index) && !isKnown(index - 1) && !isKnown(index + 1));
}

function timeRange(plot) {
  const times = plot.data[0];
  const last = times.at(-1) ?? Date.now() / 1000;
  return [Math.min(times[0] ?? last, last - MIN_SPAN_S), last];
}

function timeLabels(_plot, ticks, _axis, _space, stepS) {
  return ticks.map((seconds) => clock(seconds * 1000).slice(0, stepS < 60 ? 8 : 5));
}

/** A canvas knows no CSS variables. This gives rgb(...), as the theme has it. */
function colorOf(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
