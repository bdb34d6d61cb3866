/** Keyboard shortcuts. They work anywhere on the page, except while the user is typing. */

/** @import {Drawers} from "./drawers.js" */
/** @import {Playhead} from "./playhead.js" */
/** @import {Tools} from "./stage/tools.js" */
/** @import {Chalk} from "./teaching/chalk.js" */
/** @import {Clicker} from "./teaching/clicker.js" */
/** @import {Placement} from "./placement.js" */

import { el, openDialog } from "./base/dom.js";
import { togglePresenting } from "./teaching/present.js";
import { recall, remember } from "./work/web_storage.js";

const LETTERS_OFF = "chalkstep-letter-keys-off";
/** In a slide deck these are the deck's or the clicker's. B and the full stop blank its screen. */
const DECK_KEYS = /^(Page(Up|Down)|Arrow.*|[ .b])$/;

/**
 * @typedef {object} Targets What the keys act on.
 * @property {HTMLElement} root
 * @property {Playhead} playhead
 * @property {Drawers} drawers
 * @property {Tools} tools
 * @property {Chalk} chalk
 * @property {Clicker} clicker
 * @property {Placement} placement
 */

/** @type {{keys: string[], shown: string, does: string, act: (targets: Targets) => void}[]} */
const BINDINGS = [
  {
    keys: ["ArrowRight"],
    shown: "→",
    does: "Next step",
    act: ({ playhead }) => playhead.seek(playhead.wanted + 1),
  },
  {
    keys: ["ArrowLeft"],
    shown: "←",
    does: "Previous step",
    act: ({ playhead }) => playhead.seek(playhead.wanted - 1),
  },
  {
    keys: ["PageDown"],
    shown: "Page Down",
    does: "Next step, or on through a lesson",
    act: ({ clicker }) => clicker.press(1),
  },
  {
    keys: ["PageUp"],
    shown: "Page Up",
    does: "Previous step, or back through a lesson",
    act: ({ clicker }) => clicker.press(-1),
  },
  {
    keys: [" "],
    shown: "Space",
    does: "Play or pause",
    act: ({ playhead }) => playhead.play(!playhead.playing),
  },
  {
    keys: ["p", "P"],
    shown: "P",
    does: "Present, or stop presenting",
    act: ({ playhead }) => togglePresenting(playhead),
  },
  {
    keys: ["c", "C"],
    shown: "C",
    does: "In Present: chalk, or the pointer",
    act: ({ chalk }) => chalk.toggle(),
  },
  {
    keys: ["w", "W"],
    shown: "W",
    does: "In Present: wipe the chalk",
    act: ({ chalk }) => chalk.wipe(),
  },
  {
    keys: ["a", "A"],
    shown: "A",
    does: "In Present: hide or show the arithmetic",
    act: ({ placement }) => placement.toggleWorking(),
  },
  { keys: ["Home"], shown: "Home", does: "First step", act: ({ playhead }) => playhead.seek(0) },
  {
    keys: ["End"],
    shown: "End",
    does: "Last step",
    act: ({ playhead }) => playhead.seek(playhead.last),
  },
  { keys: ["Ctrl+z"], shown: "Ctrl+Z", does: "Undo", act: ({ tools }) => tools.undoOrRedo(-1) },
  {
    keys: ["Ctrl+Shift+z", "Ctrl+y"],
    shown: "Ctrl+Shift+Z",
    does: "Redo",
    act: ({ tools }) => tools.undoOrRedo(1),
  },
  { keys: ["?"], shown: "?", does: "List the keys", act: ({ root }) => listKeys(root) },
];

/** @param {HTMLElement} root */
export function listKeys(root) {
  const stage = { shown: "Shift+arrows, Enter", does: "On the stage: aim, and use the tool" };
  const closing = { shown: "Escape", does: "Close a menu or a drawer" };
  const zoom = { shown: "Ctrl+wheel, pinch", does: "Zoom the plot or the tree" };
  const rows = [...BINDINGS, closing, stage, zoom].map(({ shown, does }) =>
    el("tr", {}, el("th", { scope: "row" }, shown), el("td", {}, does)),
  );
  const letters = el("input", {
    type: "checkbox",
    checked: !recall("localStorage", LETTERS_OFF),
    onchange: () => remember("localStorage", LETTERS_OFF, !letters.checked),
  });
  openDialog(
    root,
    "Keys",
    el("label", { class: "cs-tick" }, letters, "Use the single-character keys: P, C, W, A and ?"),
    el("div", { class: "cs-blocks" }, el("table", {}, el("tbody", {}, ...rows))),
  );
}

/**
 * Whether the focused element has its own use for this key. One may name its keys by a pattern, in
 * `data-own-keys`.
 * @param {Element} target
 * @param {KeyboardEvent} event
 * @param {boolean} tabbed Whether the focus came by keyboard.
 */
function belongsTo(target, { key }, tabbed) {
  if (target.closest("dialog")) return true;
  const owned = target.closest("[data-own-keys]")?.getAttribute("data-own-keys");
  if (owned) return new RegExp(owned).test(key);
  if (target.matches("[type=checkbox]")) return key === " " && tabbed;
  // A list or a slider keeps the focus after a click, although the user has finished with it.
  if (target.matches("select")) return tabbed || isOpen(target);
  if (target.matches("[type=range]")) return tabbed && /^(Arrow|Page|Home|End)/.test(key);
  // A clicker must work after an answer has been typed.
  if (target.matches("input") && key.startsWith("Page")) return false;
  if (target.closest("input, textarea, [contenteditable]")) return true;
  return key === " " && tabbed && target.matches("button, a, summary");
}

/**
 * Closes whatever is foremost. The browser closes menus and dialogs, and a field takes back what was
 * typed in it.
 * @param {Targets} targets
 * @param {Element} target
 */
function handleEscape({ playhead, drawers }, target) {
  if (document.querySelector("dialog[open], [popover]:not([popover=manual]):popover-open")) return;
  if (playhead.modes.has("present")) togglePresenting(playhead);
  else if (drawers.current && !target.matches("input:not([type]), textarea")) drawers.close();
}

/** @param {Element} list */
function isOpen(list) {
  return CSS.supports("selector(:open)") && list.matches(":open");
}

/**
 * @param {Targets} targets
 * @param {HTMLElement} scrubber The keys work while this slider has the focus too.
 */
export function listenForKeys(targets, scrubber) {
  const { root } = targets;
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
      // Picking one of a field's suggestions sends an event with no key.
      if (!root.isConnected || !event.key) return;
      tabbed ||= event.key === "Tab";
      // With Caps Lock or a Mac's Command key, a letter's case does not show whether Shift is down.
      const chord = `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
      const key = event.ctrlKey || event.metaKey ? chord : event.key;
      const target = event.target instanceof Element ? event.target : document.body;
      if (key === "Escape") handleEscape(targets, target);
      // Speech input types letters by accident, so those keys can be turned off.
      if (/^\S$/.test(key) && recall("localStorage", LETTERS_OFF)) return;
      const { clicker } = targets;
      const binding =
        clicker.isInDeck && DECK_KEYS.test(key)
          ? { act: () => clicker.takeKey(event.keyCode) }
          : BINDINGS.find(({ keys }) => keys.includes(key));
      const modified = event.altKey || (event.shiftKey && key.startsWith("Arrow"));
      if (!binding || modified) return;
      if (target !== scrubber && belongsTo(target, event, tabbed)) return;
      event.preventDefault();
      event.stopPropagation();
      binding.act(targets);
    },
    options,
  );
}
