/** The stage's toolbar: the classes to draw with, undo, and a menu of the tools. */

/** @import {Swatch} from "../vocabulary.js" */
/** @import {Needs} from "../services.js" */
/** @import {Drawing} from "./drawing.js" */

import { coloured, el, GLYPHS, icon, iconButton, setPressed, setText } from "../base/dom.js";
import { Menu, menuItem } from "../base/menu.js";
import { Signal } from "../base/signal.js";

const TOOLS = /** @type {const} */ ([
  ["add", "Add points"],
  ["spray", "Spray"],
  ["move", "Move a point"],
  ["relabel", "Relabel"],
  ["erase", "Erase"],
  ["probe", "Work out a prediction"],
]);

export class Tools {
  /**
   * @param {Needs<"playhead" | "session" | "notices" | "screen">} services
   * @param {Drawing} drawing
   * @param {(direction: number) => boolean} undoChalk Returns whether the chalk took this undo.
   */
  constructor({ playhead, session, notices, screen }, drawing, undoChalk) {
    this.screen = screen;
    this.playhead = playhead;
    this.session = session;
    this.notices = notices;
    this.drawing = drawing;
    this.undoChalk = undoChalk;
    /** The tool, or what it may do, has changed. */
    this.onRefresh = new Signal();
    /** @type {string} */
    this.tool = "add";
    /** The modes that the tool was last chosen for. */
    this.modes = "";
    this.colour = 0;
    this.snapping = false;
    /** Whether a pointer is down on the stage. */
    this.busy = false;
    /**
     * It receives the clicks while a question asks for points or for a place.
     * @type {((row: number, place: number[]) => void) | null}
     */
    this.picker = null;
    this.buttons = new Map(
      TOOLS.map(([name, label]) => [
        name,
        menuItem(name, label, () => this.choose({ tool: name })),
      ]),
    );
    this.snap = menuItem("snap", "Snap to grid", () => this.choose({ snapping: !this.snapping }));
    this.undo = iconButton("undo", "Undo", () => this.undoOrRedo(-1));
    this.redo = menuItem("redo", "Redo", () => this.undoOrRedo(1));
    this.clear = menuItem("clear", "Clear", () => {
      this.edit(() => this.drawing.clear());
      this.notices.say("Every point is cleared. Undo brings them back.");
    });
    this.palette = el("div", { class: "cs-palette", role: "group", "aria-label": "Class to draw" });
    /** Holds the icon of the tool in use. */
    this.inHand = el("span", { class: "cs-in-hand" });
    this.menu = new Menu([this.inHand, "Tools"]);
    this.menu.list.append(
      el("div", { role: "group", "aria-label": "Tool" }, ...this.buttons.values()),
      el("hr"),
      ...[this.snap, this.redo, this.clear],
    );
    /** It stands in for the classes, where there are none. */
    this.title = el("h2");
    this.element = el(
      "div",
      { class: "cs-toolbar" },
      this.title,
      this.palette,
      this.undo,
      this.menu.element,
    );
    this.swatches = "";
  }

  /** Why points cannot be changed, if they cannot. */
  get lock() {
    return this.playhead.changeable
      ? (this.drawing.plane?.locked ?? "")
      : "The data is locked here.";
  }

  /**
   * Selects the default tool. In Present, in Predict and among chosen parts, that is the pointer,
   * which changes no data.
   */
  reset() {
    this.modes = this.readOnlyModes;
    this.tool = this.modes ? "pointer" : "add";
  }

  get readOnlyModes() {
    return [this.screen.isBare && "bare", this.playhead.predicting && "predict"]
      .filter(Boolean)
      .join();
  }

  /** @param {{tool?: string, colour?: number, snapping?: boolean}} choice */
  choose(choice) {
    const drawsClasses = ["add", "spray", "relabel"].includes(this.tool);
    this.tool = choice.tool ?? ("colour" in choice && !drawsClasses ? "add" : this.tool);
    this.colour = choice.colour ?? this.colour;
    this.snapping = choice.snapping ?? this.snapping;
    this.refresh();
  }

  refresh() {
    if (this.modes !== this.readOnlyModes) this.reset();
    const { plane, points, table } = this.drawing;
    const { session } = this;
    const { changeable } = this.playhead;
    const key = table?.key ?? "";
    const palette = plane?.palette ?? [];
    const hasHistory = [-1, 1].some((direction) => session.undo.canUndoOrRedo(key, direction));
    this.undo.hidden = this.menu.element.hidden = !changeable || !(plane || hasHistory);
    const rows = this.playhead.film?.about.points ?? 0;
    setText(
      this.title,
      `${rows.toLocaleString("en")} ${plane ? "point" : "row"}${rows === 1 ? "" : "s"}`,
    );
    this.title.hidden = palette.length > 0 || !rows;
    this.element.classList.toggle("cs-legend-only", !changeable);
    if (!palette.some(({ colour }) => colour === this.colour))
      this.colour = palette[0]?.colour ?? 0;
    if (this.swatches !== JSON.stringify(palette)) {
      this.swatches = JSON.stringify(palette);
      this.palette.replaceChildren(...palette.map((swatch) => this.swatch(swatch)));
    }
    const isIdle = !changeable || this.tool === "pointer" || this.tool === "chalk";
    const used = new Set(Array.from(points.values(), ({ colour }) => colour));
    // One spare class is enough to offer. The next appears when that one is chosen.
    const isSpare = (/** @type {Swatch} */ { spare, colour }) =>
      spare && !used.has(colour) && colour !== this.colour;
    const spares = palette.filter(isSpare).slice(1);
    for (const [place, button] of this.palette.querySelectorAll("button").entries()) {
      setPressed(button, !isIdle && palette[place].colour === this.colour);
      button.disabled = !changeable;
      button.hidden = isIdle ? !used.has(palette[place].colour) : spares.includes(palette[place]);
    }
    const offered = {
      probe: Boolean(this.playhead.film?.about.probe),
      relabel: palette.length > 0,
    };
    for (const [name, button] of this.buttons) {
      setPressed(button, name === this.tool);
      button.hidden = !plane || !(offered[/** @type {keyof typeof offered} */ (name)] ?? true);
      button.disabled = Boolean(this.lock) && name !== "probe";
    }
    const picture = TOOLS.find(([name]) => name === this.tool)?.[0] ?? "pointer";
    if (this.inHand.dataset.tool !== picture) this.inHand.replaceChildren(icon(picture));
    this.inHand.dataset.tool = picture;
    setPressed(this.snap, this.snapping);
    this.snap.hidden = this.clear.hidden = !plane;
    this.undo.disabled = !changeable || !session.undo.canUndoOrRedo(key, -1);
    this.redo.disabled = !changeable || !session.undo.canUndoOrRedo(key, 1);
    this.clear.disabled = !points.size || Boolean(this.lock);
    this.onRefresh.emit();
  }

  /** @param {Swatch} swatch */
  swatch({ colour, label }) {
    const onclick = () => this.choose({ colour });
    const name = `Class ${label}`;
    return el(
      "button",
      { type: "button", "aria-label": name, title: name, onclick },
      ...coloured(GLYPHS[colour]),
      el("span", {}, label),
    );
  }

  /** @param {() => void} change */
  edit(change) {
    const { version } = this.drawing;
    if (!this.lock) change();
    if (version === this.drawing.version) return;
    this.drawing.save();
    this.session.tableChanged(true);
  }

  /** @param {number} direction −1 undoes, and 1 redoes. */
  undoOrRedo(direction) {
    this.drawing.beginStroke();
    if (!this.undoChalk(direction) && this.playhead.changeable) this.session.undoOrRedo(direction);
  }
}
