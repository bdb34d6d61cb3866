/**
 * A Streamlit component, sent inline, for ui/links.py. It shows the product's own markup, and hands
 * a click on a link to Python, because following it would start a new session.
 *
 * @param {{parentElement: HTMLElement, data: {markup: string}, setTriggerValue: (name: string, value: string) => void}} component
 */
export default function mount({ parentElement: parent, data: { markup }, setTriggerValue }) {
  if (parent.dataset.markup !== markup) parent.innerHTML = parent.dataset.markup = markup;
  const menus = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("[popover]"));
  parent.onclick = (event) => {
    const address = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    for (const menu of menus) menu.hidePopover();
    setTriggerValue("followed", address);
  };
  for (const menu of menus) {
    menu.onbeforetoggle = () => {
      const { left, bottom } = (menu.previousElementSibling ?? parent).getBoundingClientRect();
      menu.setAttribute("style", `--cs-left: ${left}px; top: ${bottom}px`);
    };
  }
}
