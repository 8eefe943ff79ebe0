// The whole console is one function from state to a template. It runs again after every change, and lit-html touches
// only what differs. Values in a template are always text, never markup.
import { render } from "../lib/lit-html/lit-html.js";

export { classMap } from "../lib/lit-html/directives/class-map.js";
export { keyed } from "../lib/lit-html/directives/keyed.js";
export { live } from "../lib/lit-html/directives/live.js";
export { ref } from "../lib/lit-html/directives/ref.js";
export { repeat } from "../lib/lit-html/directives/repeat.js";
export { html, nothing } from "../lib/lit-html/lit-html.js";

const kept = new Map();
const wanted = new Set();
let paint;
let isScheduled = false;

export function mount(container, template) {
  paint = () => render(template(), container);
  update();
}

/** Draws again, once for all the changes of this turn. Events can come before `mount`, while translations load. */
export function update() {
  if (paint && !isScheduled) {
    isScheduled = true;
    queueMicrotask(draw);
  }
}

/**
 * State that lives as long as every drawing asks for it, and whose `close`, if it has one, is then called. So a page
 * has nothing to clean up: its requests, streams and charts end when it is no longer drawn.
 */
export function keep(key, create) {
  wanted.add(key);
  if (!kept.has(key)) {
    kept.set(key, create());
  }
  return kept.get(key);
}

function draw() {
  isScheduled = false;
  wanted.clear();
  paint();
  for (const [key, value] of kept) {
    if (!wanted.has(key)) {
      kept.delete(key);
      value.close?.();
    }
  }
}
