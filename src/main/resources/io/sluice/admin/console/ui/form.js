import { t } from "../core/i18n.js";
import { html, nothing, repeat, update } from "../core/view.js";

let forms = 0;

/** Some fields, and what has been entered in them. Fields that are false are left out. */
export class Form {
  /** By the field's name, as it was typed. */
  entered;
  /** Rises with each edit. */
  revision = 0;
  #id = `form${++forms}`;
  #fields;
  #initial;

  constructor(fields, values = {}) {
    this.#fields = fields.filter(Boolean);
    this.#initial = Object.fromEntries(this.#fields.map((field) => [field.name, field.write(values[field.name])]));
    this.entered = { ...this.#initial };
  }

  get isComplete() {
    return this.#shown.every((field) => !field.required || !this.#isBlank(field));
  }

  /** Of the fields that are not blank. It throws a Problem for one that cannot be read. */
  values() {
    return this.#read(this.#shown.filter((field) => !this.#isBlank(field)));
  }

  /** The Problem that `values` would throw, if any. */
  get fault() {
    try {
      this.values();
      return undefined;
    } catch (problem) {
      return problem;
    }
  }

  /** Of the fields that were edited, so that a change leaves the others alone. */
  changes() {
    const isEdited = ({ name }) => String(this.entered[name]) !== String(this.#initial[name]);
    return this.#read(this.#shown.filter(isEdited));
  }

  /** The field that a problem is shown beside, if there is one. */
  culprit(problem) {
    const causes = [problem?.field?.match(/^\w+/)?.[0], problem?.code];
    return this.#shown.find((field) => [field.name, ...(field.blamedFor ?? [])].some((name) => causes.includes(name)));
  }

  draw(problem) {
    const culprit = this.culprit(problem);
    const draw = (field) => this.#drawField(field, field === culprit ? problem.message : undefined);
    return repeat(this.#shown, (field) => field.name, draw);
  }

  get #shown() {
    return this.#fields.filter((field) => field.when?.(this.entered) ?? true);
  }

  #isBlank(field) {
    return this.entered[field.name].length === 0;
  }

  #read(fields) {
    const readOne = (field) => (this.#isBlank(field) ? field.blank : field.read(this.entered[field.name]));
    return Object.fromEntries(fields.map((field) => [field.name, readOne(field)]));
  }

  #drawField(field, error) {
    const id = `${this.#id}-${field.name}`;
    const enter = (value) => {
      this.entered[field.name] = value;
      this.revision++;
      update();
    };
    const mark = html`<span class="required" aria-hidden="true" title=${t("Required")}></span>`;
    return html`
      <div class="field ${field.half ? "half" : ""}">
        ${field.hasOwnLabel ? nothing : html`<label for=${id}>${field.label}${field.required && mark}</label>`}
        ${field.control({ field, id, entered: this.entered[field.name], enter, isInvalid: Boolean(error) })}
        <p id="${id}-note" role=${error ? "alert" : nothing}>${error ?? field.hint}</p>
      </div>`;
  }
}
