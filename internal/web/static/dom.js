// @ts-check
// Building and updating elements. Strings only ever become text nodes.

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {Child[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, which keeps a selection and spares a repaint.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | null} value null removes the attribute
 */
export function setAttribute(element, name, value) {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {Element} element
 * @param {boolean} shown
 */
export function show(element, shown) {
  element.toggleAttribute('hidden', !shown);
}

/** @param {string} id of an element of index.html */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template Data
 * @typedef {{element: Element, update(data: Data): void}} View
 */

/**
 * Keeps one child for each item. An item keeps its element for as long as its key is listed.
 * @template Item
 * @param {Element} parent
 * @param {(item: Item) => string} keyOf
 * @param {() => View<Item>} create
 * @returns {(items: Item[]) => void}
 */
export function keyedList(parent, keyOf, create) {
  /** @type {Map<string, View<Item>>} */
  let views = new Map();
  return (items) => {
    const old = views;
    views = new Map(items.map((item) => {
      const view = old.get(keyOf(item)) ?? create();
      view.update(item);
      return [keyOf(item), view];
    }));
    for (const [key, view] of old) if (!views.has(key)) view.element.remove();
    arrange(parent, [...views.values()].map((view) => view.element));
  };
}

/**
 * Moving an element takes its focus and selection away, so the others move around the one in use.
 * @param {Element} parent
 * @param {Element[]} children
 */
function arrange(parent, children) {
  const inUse = [document.activeElement, getSelection()?.anchorNode ?? null];
  const fixed = inUse.map((node) => children.find((child) => child.contains(node))).find(Boolean);
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next || child === fixed) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
