// The dialog through which everything is changed. As the form is filled in, the same request is made as a dry run,
// so the node itself says what would happen, or why it would refuse. The real request carries that preview's bounds.
import { call } from "../core/api.js";
import { Resource, refreshAll } from "../core/data.js";
import { t } from "../core/i18n.js";
import { html, keyed, nothing, update } from "../core/view.js";
import { text } from "./fields.js";
import { Form } from "./form.js";
import { modal } from "./modal.js";
import { button, code, facts, notice } from "./parts.js";
import { previewOfChange } from "./preview.js";
import { toast } from "./toast.js";

let current;

/**
 * Opens the dialog. `spec` has:
 * - `title`, `note`, and `action`, the label of its button;
 * - `fields` and their first `values`;
 * - `request`, which makes the call's options of the form's values and of those that were edited;
 * - `done`, which is given the answer, and returns what to tell the user: some content, or `{ warning }`;
 * - `secrets`, in its place, which returns pairs of a label and a value that the node tells only once;
 * - `preview`, to draw the answer to a dry run in a way of its own, or false if there is no dry run;
 * - `reason`: "required", or false if the audit log does not record it;
 * - `danger`, if it cannot be undone. It is then made only once its preview is shown, and with a `confirmation` only
 *   once that name has been typed. `awaitsPreview` asks for the first of these alone;
 * - `destroysTraffic`, if what it destroys grows with each message that is sent.
 */
export function change(spec) {
  current = new Change(spec);
  update();
}

export function changeDialog() {
  return current ? keyed(current, current.draw()) : nothing;
}

function dismiss() {
  current?.close();
  current = undefined;
  update();
}

addEventListener("hashchange", dismiss);

class Change {
  #spec;
  #form;
  #preview = new Resource();
  #attempts = 0;
  #isSending = false;
  #refusal;
  #secrets;
  /** Offered once traffic has outrun a preview, or a busy topic could never be deleted. */
  #mayExceed;

  constructor(spec) {
    this.#spec = { fields: [], preview: previewOfChange, reason: "optional", ...spec };
    const { fields, values, reason, confirmation } = this.#spec;
    const why = { required: reason === "required" || undefined, placeholder: t("For the audit log") };
    const confirm = confirmation && text("confirmation", t("Type {name} to confirm", { name: confirmation }));
    this.#form = new Form([...fields, confirm, reason && text("reason", t("Reason"), why)], values);
  }

  close() {
    this.#preview.close();
  }

  draw() {
    const content = this.#secrets ? this.#drawSecrets() : this.#drawForm();
    return modal({ kind: "form", title: this.#spec.title, onClose: dismiss }, content);
  }

  #drawForm() {
    const { note, action, danger, awaitsPreview, preview, confirmation } = this.#spec;
    const form = this.#form;
    const isPreviewed = preview && form.isComplete;
    if (isPreviewed && !this.#isSending) {
      this.#preview.point(this.#question, (signal) => this.#call({ dryRun: true }, signal));
    }
    const { data, error, isPending } = this.#preview;
    const refusal = this.#refusal?.revision === form.revision ? this.#refusal.problem : undefined;
    const problem = refusal ?? (isPreviewed ? error : undefined);
    const isUnseen = (danger || awaitsPreview) && preview && (isPending || !data);
    const isIdle = isPreviewed && !isPending && data?.changes === false;
    const isHeld =
      this.#isSending || isUnseen || isIdle || !form.isComplete || form.entered.confirmation !== confirmation;
    return html`
      <form @submit=${(event) => this.#submit(event)}>
        <div class="content">
          ${note && html`<p class="muted">${note}</p>`}
          <div class="fields">${form.draw(problem)}</div>
        </div>
        ${problem && !form.culprit(problem) ? notice("bad", problem.message) : nothing}
        ${isPreviewed && (!problem || problem.code === "STALE_PREVIEW") ? this.#drawPreview() : nothing}
        ${this.#mayExceed === undefined ? nothing : this.#drawWaiver()}
        <footer>
          ${button(t("Cancel"), dismiss)}
          <button type="submit" class="button primary ${danger ? "danger" : ""}" ?disabled=${isHeld}>${action}</button>
        </footer>
      </form>`;
  }

  /** What the preview depends on. Its figures must not change under someone who is typing a reason or a name. */
  get #question() {
    const { reason, confirmation, ...entered } = this.#form.entered;
    return JSON.stringify([entered, this.#spec.reason === "required" && reason, this.#attempts]);
  }

  #drawPreview() {
    const { data, isPending } = this.#preview;
    return html`
      <section class="preview" aria-label=${t("Preview")} aria-live="polite" aria-busy=${isPending}>
        <h3>${t("Preview")}</h3>
        ${data ? this.#spec.preview(data) : html`<p class="muted">${t("Loading…")}</p>`}
      </section>`;
  }

  #drawWaiver() {
    const tick = (event) => {
      this.#mayExceed = event.target.checked;
    };
    return html`
      <label class="check">
        <input type="checkbox" @change=${tick}>${t("Also destroy whatever arrives after this preview")}
      </label>`;
  }

  #drawSecrets() {
    return html`
      <div class="content">
        ${notice("warn", t("Copy this now. It is not shown again."))}
        <div class="secret">${facts(this.#secrets.map(([label, secret]) => [label, code(secret)]))}</div>
      </div>
      <footer>${button(t("Done"), dismiss, { kind: "primary" })}</footer>`;
  }

  async #submit(event) {
    event.preventDefault();
    const shown = this.#preview.isPending ? undefined : this.#preview.data;
    this.#isSending = true;
    // A dry run that came after the change would be refused.
    this.#preview.close();
    update();
    try {
      this.#finish(await this.#call({ bounds: this.#mayExceed ? undefined : shown?.bounds }));
      refreshAll();
    } catch (problem) {
      // It is previewed again, and the refusal stands until the next edit.
      this.#attempts++;
      this.#refusal = { problem, revision: this.#form.revision };
      this.#isSending = false;
      if (problem.code === "STALE_PREVIEW" && this.#spec.destroysTraffic) {
        this.#mayExceed ??= false;
      }
      if (current !== this) {
        toast(problem.message, "bad");
      }
    }
    update();
  }

  #finish(answer) {
    if (this.#spec.secrets) {
      // Even if it was closed while the node answered: they cannot be had again.
      this.#secrets = this.#spec.secrets(answer);
      current = this;
      return;
    }
    if (current === this) {
      dismiss();
    }
    const outcome = this.#spec.done(answer);
    toast(outcome.warning ?? outcome, outcome.warning ? "warn" : "good");
  }

  async #call(more, signal) {
    const { reason, ...values } = this.#form.values();
    const request = await this.#spec.request(values, this.#form.changes());
    return await call(
      request.method === "DELETE"
        ? { ...request, query: { ...request.query, reason, ...more }, signal }
        : { ...request, query: { ...request.query, ...more }, body: { ...request.body, reason }, signal },
    );
  }
}
