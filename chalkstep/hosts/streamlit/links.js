import { showMarkup } from "../web/markup.js";
import { visit } from "./address.js";
import { applyWorkarounds } from "./internals.js";

/**
 * A Streamlit component, sent inline, that shows the navigation or the home page.
 * @param {{parentElement: HTMLElement, data: {markup: string}}} component
 */
export default function mount({ parentElement, data: { markup } }) {
  applyWorkarounds();
  showMarkup(parentElement, markup, visit);
}
