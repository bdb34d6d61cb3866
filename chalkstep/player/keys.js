/** Keys work anywhere on the page, but never while typing. */

/** @import {Player} from "./player.js" */

import { el, openDialog } from "./base/dom.js";
import { togglePresenting } from "./teaching/present.js";

/** @type {{keys: string[], shown: string, does: string, act: (player: Player) => void}[]} */
const BINDINGS = [
  { keys: ["ArrowRight"], shown: "→", does: "Next step", act: (p) => p.seek(p.wanted + 1) },
  { keys: ["ArrowLeft"], shown: "←", does: "Previous step", act: (p) => p.seek(p.wanted - 1) },
  {
    keys: ["PageDown"],
    shown: "Page Down",
    does: "Next step, or on through a lesson",
    act: (p) => click(p, 1),
  },
  {
    keys: ["PageUp"],
    shown: "Page Up",
    does: "Previous step, or back through a lesson",
    act: (p) => click(p, -1),
  },
  {
    keys: [" "],
    shown: "Space",
    does: "Play or pause",
    act: (p) => p.transport.play(!p.transport.playing),
  },
  { keys: ["p", "P"], shown: "P", does: "Present, or stop presenting", act: togglePresenting },
  {
    keys: ["c", "C"],
    shown: "C",
    does: "In Present: chalk, or the pointer",
    act: (p) => p.chalk.toggle(),
  },
  { keys: ["w", "W"], shown: "W", does: "In Present: wipe the chalk", act: (p) => p.chalk.wipe() },
  { keys: ["Home"], shown: "Home", does: "First step", act: (p) => p.seek(0) },
  { keys: ["End"], shown: "End", does: "Last step", act: (p) => p.seek(p.last) },
  { keys: ["Ctrl+z"], shown: "Ctrl+Z", does: "Undo", act: (p) => p.tools.travel(-1) },
  {
    keys: ["Ctrl+Shift+z", "Ctrl+y"],
    shown: "Ctrl+Shift+Z",
    does: "Redo",
    act: (p) => p.tools.travel(1),
  },
  { keys: ["?"], shown: "?", does: "List the keys", act: listKeys },
];

/**
 * @param {Player} player
 * @param {number} direction
 */
function click(player, direction) {
  if (player.lesson.playing) player.lesson.click(direction);
  else if (player.quiz.posed && direction > 0 && player.modes.has("present")) player.quiz.reveal();
  else player.seek(player.wanted + direction);
}

/** @param {Player} player */
export function listKeys({ root }) {
  const stage = { shown: "Shift+arrows, Enter", does: "On the stage: aim, and use the tool" };
  const zoom = { shown: "Ctrl+wheel, pinch", does: "Zoom the plot or the tree" };
  const rows = [...BINDINGS, stage, zoom].map(({ shown, does }) =>
    el("tr", {}, el("th", { scope: "row" }, shown), el("td", {}, does)),
  );
  openDialog(
    root,
    "Keys",
    el("div", { class: "cs-blocks" }, el("table", {}, el("tbody", {}, ...rows))),
  );
}

/**
 * Whether the focused element has its own use for this key.
 * @param {HTMLElement} target
 * @param {KeyboardEvent} event
 * @param {Player} player
 * @param {boolean} tabbed Whether the focus came by keyboard.
 */
function belongsTo(target, { key }, player, tabbed) {
  if (target === player.transport.scrubber) return false;
  if (target.closest("dialog")) return true;
  if (target.matches("[type=checkbox]")) return key === " " && tabbed;
  // These keep the focus after a click, though the user has done with them.
  if (target.matches("select")) return tabbed || isOpen(target);
  if (target.matches("[type=range]")) return tabbed && /^(Arrow|Page|Home|End)/.test(key);
  // A clicker must work after an answer has been typed.
  if (target.matches("input") && key.startsWith("Page")) return false;
  if (target.closest("input, textarea, [contenteditable]")) return true;
  return key === " " && tabbed && target.matches("button, a, summary");
}

/** @param {HTMLElement} list */
function isOpen(list) {
  return CSS.supports("selector(:open)") && list.matches(":open");
}

/** @param {Player} player */
export function listenForKeys(player) {
  let tabbed = false;
  const options = { capture: true };
  addEventListener(
    "pointerdown",
    () => {
      tabbed = false;
    },
    options,
  );
  addEventListener(
    "keydown",
    (event) => {
      if (!player.root.isConnected) return;
      tabbed ||= event.key === "Tab";
      // Caps Lock, and a Mac's Command key, make a letter's case no guide to Shift.
      const chord = `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
      const key = event.ctrlKey || event.metaKey ? chord : event.key;
      const leaving =
        key === "Escape" && player.modes.has("present") && !document.querySelector("dialog[open]");
      if (leaving) togglePresenting(player);
      const binding = BINDINGS.find(({ keys }) => keys.includes(key));
      const modified = event.altKey || (event.shiftKey && key.startsWith("Arrow"));
      const target = event.target instanceof HTMLElement ? event.target : document.body;
      if (!binding || modified || belongsTo(target, event, player, tabbed)) return;
      event.preventDefault();
      event.stopPropagation();
      binding.act(player);
    },
    options,
  );
}
