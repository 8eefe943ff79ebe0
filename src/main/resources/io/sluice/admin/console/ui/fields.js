// The kinds of field that a form can have. A kind has a `control`, and turns a value of the API into what is entered
// there (`write`) and back (`read`). `blank` is what tells the API to clear the value.
import { Problem } from "../core/api.js";
import { watch } from "../core/data.js";
import { localIso, TIME_UNITS } from "../core/format.js";
import { t } from "../core/i18n.js";
import { html, live, nothing } from "../core/view.js";

const MAX_SUGGESTIONS = 20;
const SIZE_UNITS = ["", "k", "m", "g", "t"];

/** As a retention. */
export const UNLIMITED = -1;

/**
 * A field's options are `hint`, `placeholder`, `autocomplete` and `required`, and:
 * - `half`, to share a line with another;
 * - `when`, which is given what is entered in the form, and says whether the field is shown;
 * - `suggest`, the path of a list in the API whose names are offered;
 * - `blamedFor`, the other fields and the error codes of the API whose problems are shown beside it.
 */
const kind = (traits) => (name, label, options) => ({ ...traits, name, label, ...options });

const input =
  (type, step = nothing) =>
  ({ field, id, entered, enter, isInvalid }) =>
    html`
    <input id=${id} type=${type} step=${step} placeholder=${field.placeholder ?? nothing} ?required=${field.required}
      autocomplete=${field.autocomplete ?? "off"} spellcheck="false" aria-invalid=${isInvalid}
      aria-describedby="${id}-note" list=${field.suggest ? `${id}-list` : nothing}
      .value=${live(entered)} @input=${(event) => enter(event.target.value)}>
    ${field.suggest && suggestions(`${id}-list`, field.suggest, entered)}`;

function suggestions(id, path, typed) {
  const { data } = watch(path, { q: typed.trim(), limit: MAX_SUGGESTIONS }, { slot: id, everyMs: 0 });
  return html`<datalist id=${id}>${data?.items.map(({ name }) => html`<option value=${name}></option>`)}</datalist>`;
}

const area = ({ field, id, entered, enter, isInvalid }) => html`
  <textarea id=${id} rows=${field.rows ?? 2} placeholder=${field.placeholder ?? nothing} ?required=${field.required}
    spellcheck="false" aria-invalid=${isInvalid} aria-describedby="${id}-note"
    .value=${live(entered)} @input=${(event) => enter(event.target.value)}></textarea>`;

const areaWithFile = (state) => html`
  ${area(state)}
  <label class="button file">
    ${t("Load a file")}
    <input type="file" class="unseen" accept=".txt,.csv,.tsv,text/*"
      @change=${({ target }) => target.files[0]?.text().then(state.enter)}>
  </label>`;

const menu = ({ field, id, entered, enter, isInvalid }) => html`
  <select id=${id} aria-invalid=${isInvalid} aria-describedby="${id}-note"
    @change=${(event) => enter(event.target.value)}>
    ${Object.entries(field.words).map(
      ([value, label]) => html`<option value=${value} .selected=${live(value === entered)}>${label}</option>`,
    )}
  </select>`;

const box = (label, isChecked, onChange) => html`
  <label class="check">
    <input type="checkbox" .checked=${live(isChecked)} @change=${(event) => onChange(event.target.checked)}>${label}
  </label>`;

const boxes = ({ field, entered, enter }) => {
  const toggle = (name, isOn) => enter(field.names.filter((each) => (each === name ? isOn : entered.includes(each))));
  return html`
    <div class="checks" role="group" aria-label=${field.label}>
      ${field.names.map((name) => box(name, entered.includes(name), (isOn) => toggle(name, isOn)))}
    </div>`;
};

const asText = (value) => String(value ?? "");
const asIs = (entered) => entered;
const split = (entered) => entered.split(/[,，\n]/).flatMap((part) => part.trim() || []);

export const text = kind({ control: input("text"), write: asText, read: (entered) => entered.trim(), blank: "" });
export const password = kind({ control: input("password"), write: asText, read: asIs, blank: "" });
export const longText = kind({ control: area, write: asText, read: asIs, blank: "" });
export const number = kind({ control: input("text"), write: asText, read: readNumber, blank: 0 });
export const list = kind({ control: input("text"), write: (value = []) => value.join(", "), read: split, blank: [] });
export const fileText = kind({ control: areaWithFile, write: asText, read: asIs, blank: "" });
export const pairs = kind({ control: area, write: writePairs, read: readPairs, blank: {}, placeholder: "name=value" });
export const span = kind({ control: input("text"), write: writeSpan, read: readSpan, blank: 0 });

export const retention = kind({
  control: input("text"),
  write: (ms) => (ms === UNLIMITED ? "unlimited" : writeSpan(ms)),
  read(entered) {
    return ["unlimited", t("Unlimited").toLowerCase()].includes(entered.trim().toLowerCase())
      ? UNLIMITED
      : readSpan.call(this, entered);
  },
  blank: 0,
});

export const size = kind({ control: input("text"), write: writeSize, read: readSize, blank: 0 });

export const spans = kind({
  control: input("text"),
  write: (value = []) => value.map(writeSpan).join(", "),
  read(entered) {
    return split(entered).map(readSpan, this);
  },
  blank: [],
});

export const moment = kind({
  control: input("datetime-local", 1),
  write: (time) => (Number.isNaN(Date.parse(time)) ? "" : localIso(time).slice(0, 19)),
  read: (entered) => new Date(entered).toISOString(),
});

/** The end of a period. Times are shown to the second, so it takes in all of that second. */
export const until = (name, label, options) =>
  moment(name, label, { read: (entered) => new Date(Date.parse(entered) + 999).toISOString(), ...options });

/** Its `words` are the labels, by value. Without a value it has the first. */
export const choice = kind({
  control: menu,
  write(value) {
    return asText(value ?? Object.keys(this.words)[0]);
  },
  read: asIs,
  blank: "",
});

/** Any of its `names`. */
export const several = kind({ control: boxes, write: (value = []) => value, read: asIs, blank: [] });

export const flag = kind({
  control: ({ field, entered, enter }) => box(field.label, entered, enter),
  write: Boolean,
  read: asIs,
  hasOwnLabel: true,
});

function readNumber(entered) {
  // A comma may only part thousands: to many, 1,5 is one and a half.
  const digits = entered.trim().replace(/[\s,]/g, "");
  if (!/^-?(\d{1,15}|[1-9]\d{0,2}([\s,]\d{3}){1,4})$/.test(entered.trim())) {
    throw new Problem({ field: this.name, detail: t("Write a whole number.") });
  }
  return Number(digits);
}

function writePairs(value = {}) {
  return Object.entries(value)
    .map((pair) => pair.join("="))
    .join("\n");
}

function readPairs(entered) {
  const found = entered
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.match(/^\s*(.+?)\s*=\s*(.*?)\s*$/)?.slice(1));
  if (found.includes(undefined)) {
    throw new Problem({ field: this.name, detail: t("Write one name=value on each line.") });
  }
  return Object.fromEntries(found);
}

function writeSize(bytes) {
  const power = SIZE_UNITS.findLastIndex((_, each) => bytes % 1024 ** each === 0);
  return power > 0 && bytes ? `${bytes / 1024 ** power}${SIZE_UNITS[power].toUpperCase()}iB` : asText(bytes);
}

function readSize(entered) {
  const [, figure, unit] =
    entered
      .trim()
      .toLowerCase()
      .match(/^(\d+(?:\.\d+)?)\s*([kmgt]?)(?:i?b)?$/) ?? [];
  if (!figure) {
    throw new Problem({ field: this.name, detail: t("Write a size with its unit, such as 500MiB or 2TiB.") });
  }
  return Math.round(figure * 1024 ** SIZE_UNITS.indexOf(unit));
}

function writeSpan(ms) {
  if (!ms) {
    return asText(ms);
  }
  const unit = TIME_UNITS.find((each) => ms % each.ms === 0);
  return ms / unit.ms + unit.symbol;
}

function readSpan(entered) {
  const [, figure, symbol] = entered.trim().match(/^(\d+(?:\.\d+)?)\s*([a-z]*)$/) ?? [];
  const unit = TIME_UNITS.find((each) => each.symbol === symbol);
  if (!unit && figure !== "0") {
    throw new Problem({ field: this.name, detail: t("Write a time with its unit, such as 500ms, 30s, 5m, 2h or 7d.") });
  }
  return Math.round(figure * (unit?.ms ?? 0));
}
