import { showMarkup } from "../web/markup.js";
import { tame, visit } from "./streamlit.js";

/**
 * A Streamlit component, sent inline, that shows the navigation or the home page.
 * @param {{parentElement: HTMLElement, data: {markup: string}}} component
 */
export default function mount({ parentElement, data: { markup } }) {
  tame();
  showMarkup(parentElement, markup, visit);
}
