import { tame, visit } from "./streamlit.js";

/**
 * A Streamlit component, sent inline, for links.py. It shows the product's own markup, and
 * follows its links without reloading the app.
 *
 * @param {{parentElement: HTMLElement, data: {markup: string}}} component
 */
export default function mount({ parentElement: parent, data: { markup } }) {
  tame();
  if (parent.dataset.markup !== markup) parent.innerHTML = parent.dataset.markup = markup;
  const menus = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("[popover]"));
  parent.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    for (const menu of menus) menu.hidePopover();
    visit(link.href);
  };
  for (const menu of menus) {
    menu.onbeforetoggle = () => {
      const { left, bottom } = (menu.previousElementSibling ?? parent).getBoundingClientRect();
      menu.setAttribute("style", `--cs-left: ${left}px; top: ${bottom}px`);
    };
  }
}
