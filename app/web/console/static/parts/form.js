import { Refused } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { parseAmount } from "../core/money.js";
import { notice } from "./layout.js";
import { explained, sentence, toast } from "./problems.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Control } from "./fields.js" */
/** @typedef {Record<string, any>} Values */

/** @param {Element} root */
const controlsIn = (root) =>
  /** @type {Control[]} */ ([...root.querySelectorAll("[name]:not([name=''])")]);

/** The scope "#" is an item's place in its list. @param {Control} control */
function pathOf(control) {
  /** @type {(string | number)[]} */
  const path = control.name === "#" ? [] : [control.name];
  for (let at = control.parentElement; at; at = at.parentElement) {
    const { scope } = at.dataset;
    if (scope)
      path.unshift(scope === "#" ? [...(at.parentElement?.children ?? [])].indexOf(at) : scope);
  }
  return path;
}

/** Undefined where nothing was typed. @param {Control} control @param {any} before */
function typedIn(control, before) {
  if (!(control instanceof HTMLInputElement)) return control.value.trim() || undefined;
  if (control.type === "checkbox") {
    if (!control.hasAttribute("value")) return control.checked;
    return control.checked ? [...(before ?? []), control.value] : before;
  }
  if (control.type === "file") return control.files?.[0];
  if (control.type === "password") return control.value;
  const text = control.value.trim();
  if (!text) return undefined;
  if (control.inputMode === "decimal") return parseAmount(text) ?? text;
  if (control.classList.contains("code")) return text.toUpperCase();
  return control.type === "number" ? Number(text) : text;
}

/** @param {Element} root @returns {Values} */
export function read(root) {
  /** @type {Values} */
  const values = {};
  for (const control of controlsIn(root)) {
    const path = pathOf(control);
    let into = values;
    for (const [index, step] of path.slice(0, -1).entries()) {
      into[step] ??= typeof path[index + 1] === "number" ? [] : {};
      into = into[step];
    }
    const last = path[path.length - 1];
    into[last] = typedIn(control, into[last]);
  }
  return values;
}

/** @param {Element} root */
export const isComplete = (root) => controlsIn(root).every((control) => control.validity.valid);

/** Puts a refusal under the field at fault. @param {HTMLFormElement} form @param {Api.UserError} problem */
function blame(form, problem) {
  const fault = `${problem.field?.join(".")}.`;
  const control = controlsIn(form).find((each) => `${pathOf(each).join(".")}.`.startsWith(fault));
  const note = control?.closest(".field")?.querySelector(".wrong");
  if (!control || !note) return false;
  fill(note, sentence(problem));
  control.ariaInvalid = "true";
  control.focus();
  return document.activeElement === control;
}

/**
 * Whatever goes wrong, what was typed stays.
 * @param {Child} fields @param {Child} buttons
 * @param {(values: Values, event: SubmitEvent) => unknown} work
 */
export function form(fields, buttons, work) {
  const trouble = h("div", { role: "alert" });
  const element = h(
    "form.form",
    h("div.stack", fields),
    h("footer", trouble, h("div.actions", buttons)),
  );
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    for (const note of [trouble, ...element.querySelectorAll(".wrong")]) note.replaceChildren();
    for (const control of controlsIn(element)) control.ariaInvalid = null;
    try {
      await work(read(element), event);
    } catch (error) {
      // Its dialog may have been closed meanwhile.
      if (!element.isConnected) return toast(explained(error), "bad");
      const placed = error instanceof Refused && error.errors.every((each) => blame(element, each));
      if (!placed) fill(trouble, notice("bad", explained(error)));
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

/** @param {string} label @param {import("./buttons.js").Look} look */
export const submit = (label, look = "primary") =>
  h(`button.button.${look}`, { type: "submit" }, label);
