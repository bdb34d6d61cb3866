/**
 * The Table dialog, with tabs for the cells, the roles, the types, the encoding and a new table.
 */

/** @import {OpenTable} from "../types.js" */
/** @import {Needs} from "../services.js" */
/** @import {Listener} from "../work/store.js" */

import { el, openDialog, textButton } from "../base/dom.js";
import { altersTable } from "../work/library.js";
import { Draft, hasEdits, keyOfEdits } from "./draft.js";
import { Editor } from "./editor.js";
import { NEW_TABLE, NewTable } from "./new_table.js";
import { Encoding, Roles } from "./roles.js";
import { tabs } from "./tabs.js";

const HOW = "Type exact values, add rows at the bottom, or select rows and delete them.";
const TYPES = "Words are categories, with no order or distance. Undo takes a change of type back.";

/**
 * @typedef {Needs<"root" | "engine" | "store" | "library" | "session" | "commands" | "address" | "notices">} TableNeeds
 */

/**
 * @param {TableNeeds} services
 * @param {() => void} onCopy Called when editing a sample has made a copy of it.
 */
export async function openTable(services, onCopy) {
  const { root, engine, session, store, library, notices } = services;
  await session.state();
  const table = session.scene?.table;
  if (!table || root.querySelector(".cs-table-dialog")) return;
  const wasSample = !table.key;
  table.key = keyOfEdits(services, table);
  // A sample's edits are kept in a copy of it, which the Dataset list shows.
  const own = () => {
    const key = session.own(table);
    onCopy();
    return key;
  };
  if (wasSample && table.key) own();

  const close = () => dialog.close();
  const cells = new Editor(engine, {
    label: "Cells",
    action: "Apply",
    draft: new Draft(store, table.key, own),
    basis: () => library.message(table),
    onTaken: ({ change }) => {
      close();
      if (!change) return;
      library.change(session.own(table), change);
      session.tableChanged();
    },
  });
  const [roles, fresh] = [new Roles(services), new NewTable(services, close)];
  const encoding = new Encoding(roles);
  const primary = { class: "cs-text-button cs-primary" };
  const done = () => el("div", { class: "cs-dialog-buttons" }, textButton("Done", close, primary));
  const dialog = openDialog(
    root,
    "The table",
    ...tabs([
      { label: "Cells", parts: [el("p", { class: "cs-note" }, HOW), cells.element] },
      {
        label: "Target and features",
        parts: [roles.form.element, done()],
        onShow: () => roles.open(roles.form),
      },
      {
        label: "Types",
        parts: [el("p", { class: "cs-note" }, TYPES), roles.typeForm.element, done()],
        onShow: () => roles.open(roles.typeForm),
      },
      { label: "One-hot encoding", parts: encoding.parts, onShow: () => encoding.load() },
      { label: "New table", parts: fresh.parts, onShow: () => fresh.load() },
    ]),
  );
  dialog.classList.add("cs-tables", "cs-table-dialog");
  const stopFitting = fitAboveKeyboard(dialog, [cells, fresh.editor]);

  /** @type {Listener} */
  const hear = (group, name) => {
    if (!dialog.open) return;
    if (group === NEW_TABLE) fresh.hear(name);
    else if (group !== table.key || name === "facts") return;
    else if (!library.has(group)) close();
    else if (altersTable(name)) cells.load();
    else cells.refresh();
  };
  const stopHearing = store.listen(hear);
  dialog.addEventListener("close", async () => {
    stopHearing();
    stopFitting();
    for (const editor of [cells, fresh.editor]) editor.cancelCheck();
    await Promise.all([cells.pending, fresh.editor.pending, roles.queue]);
    if (hasEdits(store, table.key))
      notices.say("Your edits are not applied. They are waiting under Table.");
    else if (fresh.editor.grid.sheet && hasEdits(store, NEW_TABLE))
      notices.say("Your new table is not in use. It is waiting under Table.");
    if (wasSample) await removeUnusedCopy(services, table);
  });

  const opener = document.activeElement;
  // On a phone, focusing a cell would put the keyboard over the others.
  const hasKeys = matchMedia("(pointer: fine)").matches;
  if ((await cells.load()) && hasKeys && document.activeElement === opener) cells.entry.focus();
}

/**
 * Deletes the copy of a sample if the user has not changed it.
 * @param {Needs<"session" | "library" | "store" | "address">} services
 * @param {OpenTable} table
 */
async function removeUnusedCopy({ session, library, store, address }, table) {
  await session.state();
  const { key } = table;
  if (!key || session.inFlight || library.isChanged(key) || hasEdits(store, key)) return;
  table.key = "";
  if (table === session.scene?.table) address.linkToTable("");
  library.remove(key);
}

/**
 * Keeps the dialog above an on-screen keyboard, which covers the page without making it shorter.
 * @param {HTMLElement} dialog
 * @param {Editor[]} editors
 * @returns {() => void} A function that stops this.
 */
function fitAboveKeyboard(dialog, editors) {
  const fit = () => {
    if (visualViewport?.scale !== 1) return;
    dialog.style.setProperty("--cs-seen", `${visualViewport.height}px`);
    for (const { grid, entry } of editors) if (entry.mode) grid.reveal(grid.active);
  };
  visualViewport?.addEventListener("resize", fit);
  return () => visualViewport?.removeEventListener("resize", fit);
}
