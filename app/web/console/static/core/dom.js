// Elements are built from nodes. No string is ever parsed as HTML.

/** @typedef {Node | string | number | false | null | undefined | readonly Child[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */
/**
 * @template {string} Selector
 * @typedef {(Selector extends `${infer Tag}.${string}` ? Tag : Selector) extends infer Name extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Name] : never} ElementOf
 */

/**
 * `h("a.chip", { href }, "text")`. A child that is left out keeps its place as an empty text, so
 * that `morph` finds its siblings where they were.
 * @template {string} Selector
 * @param {Selector} selector A tag, then its classes.
 * @param {(Attributes | Child)[]} parts
 * @returns {ElementOf<Selector>}
 */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of /** @type {any[]} */ (parts).flat(Infinity)) {
    if (part?.constructor === Object) assign(element, part);
    else element.append(part || part === 0 ? part : "");
  }
  return /** @type {any} */ (element);
}

/** @param {HTMLElement} element @param {Attributes} attributes */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (typeof value === "boolean" && !name.startsWith("aria-"))
      element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...h("div", ...children).childNodes);
}

/**
 * Makes the children of `shown` like those of `wanted`, and leaves what is the same in place, with
 * its focus and its scroll. An element whose `data-key` differs is replaced, never reused.
 * @param {Element} shown @param {Element} wanted
 */
export function morph(shown, wanted) {
  const before = [...shown.childNodes];
  const after = [...wanted.childNodes];
  for (const node of before.slice(after.length)) node.remove();
  after.forEach((next, index) => {
    const node = before[index];
    if (!node) shown.append(next);
    else if (node instanceof HTMLElement && next instanceof HTMLElement && isSame(node, next)) {
      if (node.dataset.kept) return;
      copyAttributes(node, next);
      morph(node, next);
    } else if (next instanceof HTMLElement || !node.isEqualNode(next)) node.replaceWith(next);
  });
}

/** @param {HTMLElement} one @param {HTMLElement} other */
function isSame(one, other) {
  const same = (/** @type {string} */ name) => one.dataset[name] === other.dataset[name];
  return one.tagName === other.tagName && same("key") && same("kept");
}

/** @param {HTMLElement} element @param {HTMLElement} model */
function copyAttributes(element, model) {
  for (const name of element.getAttributeNames()) {
    // The reader opens and closes a <details>, and a button knows when it is at work.
    if (!model.hasAttribute(name) && name !== "open" && name !== "aria-busy")
      element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (name === "style") element.style.cssText = value;
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  element.onclick = model.onclick;
}
