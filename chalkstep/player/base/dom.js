/** Helpers that build elements. Text is always inserted as text, and never as markup. */

export const GLYPHS = "●▲■◆▼★◄►✚✘▬▮";
const ANY_GLYPH = new RegExp(`([${GLYPHS}])`);
const SVG = "http://www.w3.org/2000/svg";

/** Each icon is an SVG path on a square of 24 units. */
const ICONS = {
  first: "M6 5v14M19 5 9 12l10 7z",
  back: "m15 5-7 7 7 7",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  next: "m9 5 7 7-7 7",
  last: "M18 5v14M5 5l10 7-10 7z",
  jump: "M3 12h13m-5-5 5 5-5 5M20 6v12",
  add: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  chalk: "M3 17c3-9 6-12 7-9s-3 11 0 11 5-10 7-9 0 6 4 5",
  pointer: "M12 9a3 3 0 1 0 .1 0zM12 2v3M12 19v3M2 12h3M19 12h3",
  spray: "M6 11h7v10H6zM8 11V7h3v4M15 5h.1M19 3h.1M19 7h.1M22 5h.1M18 11h.1",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  relabel: "M3 4h8l10 10-7 7L3 11zM7.5 8.5h.1",
  erase: "M9 20 3 14 14 3l7 7-10 10zM8 9l7 7M9 20h12",
  probe: "M12 3a9 9 0 1 0 .1 0zM9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 17h.1",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  clear: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
  snap: "M8 3v18M16 3v18M3 8h18M3 16h18",
  swap: "M20 8H4l4-4M4 16h16l-4 4",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  up: "m5 15 7-7 7 7",
  down: "m5 9 7 7 7-7",
  panel: "M3 5h18v14H3zM13 5v14M13 12h8",
  pin: "M9 3h6l-1 7 4 4H6l4-4zM12 14v7",
  zoom: "M10 4a6 6 0 1 0 .1 0zM15 15l6 6",
  dots: "M5 12h.1M12 12h.1M19 12h.1M5 11v2M12 11v2M19 11v2",
  keys: "M3 7h18v11H3zM7 11h.1M12 11h.1M17 11h.1M8 15h8",
  sum: "M18 5H6l7 7-7 7h12",
  copy: "M9 9h11v11H9zM5 15V4h11",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 .1 0z",
  close: "M6 6l12 12M18 6 6 18",
};

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes `onclick` and the like are listeners.
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {(Node | string)[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg", { class: "cs-icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {(event: MouseEvent) => void} onclick
 */
export function iconButton(name, label, onclick) {
  return el("button", { type: "button", "aria-label": label, title: label, onclick }, icon(name));
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => void} onclick
 * @param {Record<string, any>} attributes
 */
export function textButton(text, onclick, attributes = {}) {
  return el("button", { type: "button", class: "cs-text-button", onclick, ...attributes }, text);
}

/**
 * @param {string} text
 * @param {HTMLElement} field
 * @param {string} [kind] The label's class.
 */
export function labelled(text, field, kind) {
  return el("label", { class: kind }, text, field);
}

/** @param {{value: string, label: string}[]} options */
export function select(options) {
  return el("select", {}, ...options.map(({ value, label }) => el("option", { value }, label)));
}

/**
 * Returns a checkbox inside its label.
 * @param {string} text
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onchange
 */
export function tick(text, checked, onchange) {
  const box = el("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return el("label", { class: "cs-tick" }, box, text);
}

/**
 * Returns a listener that ignores the second click of a double click. By then, another scene or a
 * button that confirms may be under the pointer.
 * @param {() => unknown} act
 */
export function onOneClick(act) {
  return (/** @type {MouseEvent} */ { detail }) => detail > 1 || act();
}

/**
 * Returns the button that confirms a deletion which cannot be undone.
 * @param {() => unknown} erase
 */
export function deleteForGood(erase) {
  return textButton("Delete for good", onOneClick(erase), { class: "cs-text-button cs-danger" });
}

/** @param {Record<string, any>} attributes */
export function slider(attributes) {
  const input = el("input", { type: "range", min: 0, ...attributes });
  // Chromium's own slider goes to where a pen comes down, but does not follow it.
  input.addEventListener("pointermove", ({ pointerType, buttons, offsetX }) => {
    if (pointerType !== "pen" || !buttons) return;
    const before = input.value;
    input.valueAsNumber = Math.round((offsetX / input.offsetWidth) * Number(input.max));
    if (input.value !== before) input.dispatchEvent(new Event("input"));
  });
  return input;
}

/**
 * Returns the text as nodes, with each class's shape in the class's colour.
 * @param {string} text
 */
export function coloured(text) {
  return text.split(ANY_GLYPH).map((piece, place) => {
    const style = `color: var(--cs-class-${GLYPHS.indexOf(piece)})`;
    return place % 2
      ? el("span", { class: "cs-glyph", style, "aria-hidden": "true" }, piece)
      : piece;
  });
}

/**
 * @param {Element} button
 * @param {boolean} on
 */
export function setPressed(button, on) {
  if (button.ariaPressed !== String(on)) button.ariaPressed = String(on);
}

/**
 * Sets an element's children without moving those that are there already, since a moved element
 * loses the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  for (const [place, child] of children.entries())
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place]);
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Scrolls `box` until the item is in view. `scrollIntoView` would move the page too.
 * @param {Element} box
 * @param {Element | null | undefined} item
 */
export function reveal(box, item) {
  if (!item) return;
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Blob} content
 * @returns {Promise<string>}
 */
export function dataUrl(content) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(content);
  });
}

/**
 * Opens a modal dialog, which removes itself when closed.
 * @param {Element} parent
 * @param {string} title
 * @param {(Node | string)[]} content
 */
export function openDialog(parent, title, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const header = el("header", {}, el("h2", {}, title), close);
  const dialog = el(
    "dialog",
    { class: "cs-dialog", "aria-label": title },
    el("div", {}, header, ...content),
  );
  dialog.onclose = () => dialog.remove();
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {ArrayLike<unknown>} a
 * @param {unknown[]} b
 */
export function sameItems(a, b) {
  return a.length === b.length && b.every((item, place) => item === a[place]);
}
