import { h } from "../core/dom.js";
import { explained, toast } from "./problems.js";

/** @import { Child } from "../core/dom.js" */
/** @typedef {"" | "primary" | "danger" | "quiet"} Look */

/** Runs one at a time, and tells of a failure. @param {() => unknown} work */
function pressed(work) {
  return async (/** @type {{ currentTarget: HTMLElement }} */ { currentTarget: target }) => {
    if (target.ariaBusy) return;
    target.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toast(explained(error), "bad");
    } finally {
      target.ariaBusy = null;
    }
  };
}

/** @param {Child} label @param {() => unknown} work @param {Look} look */
export function button(label, work, look = "") {
  const made = h(`button.button.${look}`, { type: "button", onclick: pressed(work) }, label);
  // A live update must not turn the button under a finger into another.
  made.dataset.key = made.textContent ?? "";
  return made;
}

/** @param {Child} label @param {string} href @param {Look} look */
export const linkButton = (label, href, look = "") => h(`a.button.${look}`, { href }, label);

/**
 * The buttons for what the API says can be done, in the order of `known`.
 * @template {string} Action
 * @param {readonly Action[]} actions
 * @param {Partial<Record<Action, [label: string, work: () => unknown, look?: Look]>>} known
 */
export function buttonsFor(actions, known) {
  const entries = /** @type {[Action, [string, () => unknown, Look?]][]} */ (Object.entries(known));
  return h(
    "div.actions",
    entries.map(([action, spec]) => actions.includes(action) && button(...spec)),
  );
}

/** @param {string} label @param {string} hint @param {boolean} on @param {(on: boolean) => unknown} set */
export function toggle(label, hint, on, set) {
  const control = h("button.switch", {
    type: "button",
    role: "switch",
    "aria-checked": on,
    "aria-label": label,
    onclick: pressed(() => set(!on)),
  });
  return h("div.row", h("div.grow", h("p.strong", label), h("p.muted", hint)), control);
}

/**
 * One of a few choices, all in view.
 * @param {string} label @param {string} hint @param {[string, string][]} choices
 * @param {string} current @param {(value: string, name: string) => unknown} choose
 */
export function segments(label, hint, choices, current, choose) {
  const options = choices.map(([value, name]) => {
    const option = button(name, () => value !== current && choose(value, name));
    option.ariaPressed = String(value === current);
    return option;
  });
  return h(
    "div.row.wraps",
    h("div.grow", h("p.strong", label), h("p.muted", hint)),
    h("div.segments", { role: "group", "aria-label": label }, options),
  );
}
