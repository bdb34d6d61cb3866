/** Shows what markup.py wrote, and handles its links, menus and search. */

/**
 * @param {HTMLElement} parent
 * @param {string} markup HTML from markup.py, which has escaped any text of the user's.
 * @param {(address: string) => void} follow Goes to another page without a reload.
 */
export function showMarkup(parent, markup, follow) {
  if (parent.dataset.markup === markup) return;
  parent.innerHTML = parent.dataset.markup = markup;
  const menus = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll("[popover]"));
  parent.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
    if (!link || link.target || elsewhere) return;
    event.preventDefault();
    for (const menu of menus) menu.hidePopover();
    follow(link.href);
  };
  for (const menu of menus) {
    menu.onbeforetoggle = () => {
      const { left, bottom } = (menu.previousElementSibling ?? parent).getBoundingClientRect();
      menu.setAttribute("style", `--cs-left: ${left}px; top: ${bottom}px`);
    };
  }
  const [search, list] = [parent.querySelector("input"), parent.querySelector("dl")];
  if (search && list) enableSearch(search, list);
}

/**
 * Makes the search box filter the glossary to the terms that have every word of the search.
 * A term with exactly that name comes first, and then those with the words in their names.
 * @param {HTMLInputElement} search
 * @param {HTMLElement} list
 */
function enableSearch(search, list) {
  const terms = [...list.children];
  search.oninput = () => {
    // A plural finds the singular too.
    const words = normalised(search.value)
      .trim()
      .replace(/(?<=[a-z]{3}[^isu])s$/, "")
      .split(/\s+/);
    const has = (/** @type {Element[]} */ parts) => {
      const text = normalised(parts.map(({ textContent }) => textContent).join(" "));
      return words.every((word) => text.includes(word));
    };
    const named = terms.filter(({ children: [name] }) => has([name]));
    const called = terms.filter(({ children: [name] }) =>
      normalised(name.textContent)
        .match(/[^ (,)][^(,)]*[^ (,)]/g)
        ?.includes(words.join(" ")),
    );
    const found = new Set([
      ...called,
      ...named,
      ...terms.filter(({ children }) => has([...children])),
    ]);
    list.replaceChildren(...(found.size ? found : ["No term matches."]));
  };
}

/**
 * Returns the text in one spelling, so that "generalization" and "Occam’s" are found too.
 * @param {string} text
 */
function normalised(text) {
  const british = text.toLowerCase().replaceAll("iz", "is").replaceAll("our", "or");
  return british.replaceAll("’", "'").replaceAll("-", " ");
}
