import { el, textButton } from "../base/dom.js";

/**
 * A row of tabs, and then their panels.
 * @param {{label: string, parts: Element[], onShow?: () => void}[]} pages
 */
export function tabs(pages) {
  const panels = pages.map(({ label, parts }) =>
    el("div", { role: "tabpanel", "aria-label": label }, ...parts),
  );
  /** @param {number} chosen */
  const show = (chosen) => {
    for (const [place, button] of buttons.entries()) {
      button.ariaSelected = String(place === chosen);
      button.tabIndex = place === chosen ? 0 : -1;
      panels[place].hidden = place !== chosen;
    }
    pages[chosen].onShow?.();
  };
  const buttons = pages.map(({ label }, place) =>
    textButton(label, () => show(place), {
      role: "tab",
      class: false,
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
        const step = { ArrowLeft: pages.length - 1, ArrowRight: 1 }[key];
        if (!step) return;
        show((place + step) % pages.length);
        buttons[(place + step) % pages.length].focus();
      },
    }),
  );
  show(0);
  return [el("div", { role: "tablist" }, ...buttons), ...panels];
}
