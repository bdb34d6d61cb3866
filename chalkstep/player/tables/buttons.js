/** The ways to bring a table, and the way into the one in use. */

/** @import {Player} from "../player.js" */

import { el, textButton } from "../base/dom.js";
import { openTable } from "./dialog.js";
import { hasEdits, keyOfEdits } from "./draft.js";
import { listenForDrops } from "./drop.js";
import { openFile, openPaste } from "./preview.js";

/** @param {Player} player */
export function tableButtons(player) {
  // Course files end in anything, or nothing, so every name is let in.
  const chooser = el("input", {
    type: "file",
    hidden: true,
    "aria-label": "Upload a table or a scene",
    onchange: () => {
      if (chooser.files?.length) openFile(player, chooser.files[0]);
      chooser.value = "";
    },
  });
  const table = textButton("Table", () => openTable(player));
  const refresh = () => {
    const held = player.session.held?.table;
    const isWaiting = Boolean(held && hasEdits(player.store, keyOfEdits(player, held)));
    table.classList.toggle("cs-waiting", isWaiting);
    table.title = isWaiting ? "Edits are waiting to be applied" : "";
  };
  player.store.listeners.push(refresh);
  listenForDrops(player, (file) => openFile(player, file));
  const element = el(
    "div",
    { class: "cs-button-row" },
    textButton("Upload", () => chooser.click(), { title: "Or drop a file on the page" }),
    textButton("Paste", () => openPaste(player)),
    table,
    chooser,
  );
  return { element, refresh };
}
