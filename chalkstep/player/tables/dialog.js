/** The dataset as a table: its cells, its columns' roles and types, its encoding, and a new one to type. */

/** @import {HeldTable} from "../types.js" */
/** @import {Needs} from "../services.js" */
/** @import {Listener} from "../work/store.js" */

import { el, openDialog, textButton } from "../base/dom.js";
import { altersTable } from "../work/shelf.js";
import { Draft, hasEdits, keyOfEdits } from "./draft.js";
import { Editor } from "./editor.js";
import { NEW_TABLE, NewTable } from "./new_table.js";
import { Encoding, Roles } from "./roles.js";
import { tabs } from "./tabs.js";

const HOW = "Type exact values, add rows at the bottom, or select rows and delete them.";
const TYPES = "Words are categories, with no order or distance. Undo takes a change of type back.";

/**
 * @typedef {Needs<"root" | "engine" | "store" | "shelf" | "session" | "commands" | "address" | "notices">} TableNeeds
 */

/**
 * @param {TableNeeds} services
 * @param {() => void} onCopy Called when editing a sample has made a copy of it.
 */
export async function openTable(services, onCopy) {
  const { root, engine, session, store, shelf, notices } = services;
  await session.state();
  const table = session.held?.table;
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
    basis: () => shelf.message(table),
    onTaken: ({ change }) => {
      close();
      if (!change) return;
      shelf.change(session.own(table), change);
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
  const unfit = fitAboveKeyboard(dialog, [cells, fresh.editor]);

  /** @type {Listener} */
  const hear = (group, name) => {
    if (!dialog.open) return;
    if (group === NEW_TABLE) fresh.hear(name);
    else if (group !== table.key || name === "facts") return;
    else if (!shelf.has(group)) close();
    else if (altersTable(name)) cells.load();
    else cells.refresh();
  };
  store.listeners.push(hear);
  dialog.addEventListener("close", async () => {
    store.listeners = store.listeners.filter((listener) => listener !== hear);
    unfit();
    for (const editor of [cells, fresh.editor]) editor.rest();
    await Promise.all([cells.pending, fresh.editor.pending, roles.queue]);
    if (hasEdits(store, table.key))
      notices.say("Your edits are not applied. They are waiting under Table.");
    else if (fresh.editor.grid.sheet && hasEdits(store, NEW_TABLE))
      notices.say("Your new table is not in use. It is waiting under Table.");
    if (wasSample) await disown(services, table);
  });

  const opener = document.activeElement;
  // On a phone, that would put the keyboard over the cells.
  const hasKeys = matchMedia("(pointer: fine)").matches;
  if ((await cells.load()) && hasKeys && document.activeElement === opener) cells.entry.focus();
}

/**
 * The copy goes again if nothing has come of it.
 * @param {Needs<"session" | "shelf" | "store" | "address">} services
 * @param {HeldTable} table
 */
async function disown({ session, shelf, store, address }, table) {
  await session.state();
  const { key } = table;
  if (!key || session.flight || shelf.isChanged(key) || hasEdits(store, key)) return;
  table.key = "";
  if (table === session.held?.table) address.standFor("");
  shelf.remove(key);
}

/**
 * An on-screen keyboard covers the page without making it any shorter.
 * @param {HTMLElement} dialog
 * @param {Editor[]} editors
 * @returns {() => void} Stops it.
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
