/** The Upload, Paste and Table buttons. */

/** @import {Needs} from "../services.js" */
/** @import {TableNeeds} from "./dialog.js" */

import { el, textButton } from "../base/dom.js";
import { openTable } from "./dialog.js";
import { hasEdits, keyOfEdits } from "./draft.js";
import { listenForDrops } from "./drop.js";
import { openFile, openPaste } from "./preview.js";

/**
 * @param {TableNeeds & Needs<"playhead">} services
 * @param {() => void} onCopy Called when editing a sample has made a copy of it.
 * @param {HTMLElement} opener The button that leads to these. It is marked while edits wait.
 */
export function tableButtons(services, onCopy, opener) {
  const { session, store } = services;
  // Course files have all kinds of extension, or none, so every name is accepted.
  const chooser = el("input", {
    type: "file",
    hidden: true,
    "aria-label": "Upload a table or a scene",
    onchange: () => {
      if (chooser.files?.length) openFile(services, chooser.files[0]);
      chooser.value = "";
    },
  });
  const table = textButton("Table", () => openTable(services, onCopy));
  const refresh = () => {
    const open = session.scene?.table;
    const isWaiting = Boolean(open && hasEdits(store, keyOfEdits(services, open)));
    for (const button of [table, opener]) {
      button.classList.toggle("cs-waiting", isWaiting);
      button.title = isWaiting ? "Edits are waiting to be applied" : "";
    }
  };
  store.listen(refresh);
  listenForDrops(services, (file) => openFile(services, file));
  const element = el(
    "div",
    { class: "cs-button-row" },
    textButton("Upload", () => chooser.click(), { title: "Or drop a file on the page" }),
    textButton("Paste", () => openPaste(services)),
    table,
    chooser,
  );
  return { element, refresh };
}
