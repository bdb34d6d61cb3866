/** The toolbar, and what a mouse, pen, finger or keyboard does on the stage. */

/** @import {Part, Point, Swatch} from "../types.js" */
/** @import {Player} from "../player.js" */
/** @import {Stage} from "./stage.js" */

import { coloured, el, GLYPHS, iconButton, press } from "../base/dom.js";
import { written } from "./plot.js";

const TOOLS = /** @type {const} */ ([
  ["add", "Add points"],
  ["spray", "Spray"],
  ["move", "Move a point"],
  ["relabel", "Relabel"],
  ["erase", "Erase"],
  ["probe", "Work out a prediction"],
]);
const REACH = 13;
const SPRAY_RADIUS = 30;
const SPRAY_INTERVAL = 45;
const LEAST_DRAG = 4;
const IS_PHONE = "(max-width: 820px)";

/** @typedef {{move?: (pixel: number[]) => void, end?: (dragged: boolean) => void}} Gesture */

export class Tools {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.drawing = player.drawing;
    /** @type {string} */
    this.tool = "add";
    this.colour = 0;
    this.snapping = false;
    /** Until the user has chosen a tool or a class, a swipe on a phone scrolls the page. */
    this.chosen = false;
    /** Whether a pointer is down on the stage. */
    this.busy = false;
    /** @type {((row: number) => void) | null} Takes over clicks while a question asks for points. */
    this.picker = null;
    this.buttons = new Map(
      TOOLS.map(([name, label]) => [
        name,
        iconButton(name, label, () => this.choose({ tool: name })),
      ]),
    );
    this.snap = iconButton("snap", "Snap to grid", () => this.choose({ snapping: !this.snapping }));
    this.undo = iconButton("undo", "Undo", () => this.travel(-1));
    this.redo = iconButton("redo", "Redo", () => this.travel(1));
    this.clear = iconButton("clear", "Clear", () => this.edit(() => this.drawing.clear()));
    this.palette = el("div", { class: "cs-palette", role: "group", "aria-label": "Class to draw" });
    this.element = el(
      "div",
      { class: "cs-toolbar" },
      el("div", { role: "group", "aria-label": "Tool" }, ...this.buttons.values()),
      this.palette,
      el("div", {}, this.snap, this.undo, this.redo, this.clear),
    );
    this.swatches = "";
  }

  /** Why points cannot be changed, if they cannot. */
  get lock() {
    return this.player.changeable ? this.drawing.stage.locked : "The data is locked here.";
  }

  /** @param {{tool?: string, colour?: number, snapping?: boolean}} choice */
  choose(choice) {
    Object.assign(this, choice, { chosen: true });
    if ("colour" in choice && !["add", "spray", "relabel"].includes(this.tool)) this.tool = "add";
    this.refresh();
  }

  refresh() {
    const { stage, points, table } = this.drawing;
    const { shelf, changeable } = this.player;
    const key = table?.key ?? "";
    /** @type {Swatch[]} */
    const palette = stage.palette ?? [];
    this.element.hidden = !changeable || (stage.kind !== "plane" && !shelf.isChanged(key));
    this.element.classList.toggle("cs-undo-only", stage.kind !== "plane");
    if (!palette.some(({ colour }) => colour === this.colour))
      this.colour = palette[0]?.colour ?? 0;
    if (this.swatches !== JSON.stringify(palette)) {
      this.swatches = JSON.stringify(palette);
      this.palette.replaceChildren(...palette.map((swatch) => this.swatch(swatch)));
    }
    for (const [place, button] of [...this.palette.children].entries())
      press(button, palette[place].colour === this.colour);
    const offered = { probe: Boolean(this.player.film?.about.probe), relabel: palette.length > 0 };
    for (const [name, button] of this.buttons) {
      press(button, name === this.tool);
      button.hidden = !(offered[/** @type {keyof typeof offered} */ (name)] ?? true);
      button.disabled = Boolean(this.lock) && name !== "probe";
    }
    press(this.snap, this.snapping);
    this.snap.hidden = this.clear.hidden = stage.kind !== "plane";
    this.undo.disabled = !changeable || !shelf.next(key, -1);
    this.redo.disabled = !changeable || !shelf.next(key, 1);
    this.clear.disabled = !points.size || Boolean(this.lock);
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
    this.drawing.keep();
    this.player.edited(true);
  }

  /** @param {number} direction −1 undoes a change to the table, and 1 redoes it. */
  travel(direction) {
    this.drawing.beginStroke();
    this.player.shelf.travel(this.drawing.table?.key ?? "", direction);
    this.player.edited(true);
  }

  /** @param {Stage} stage */
  attach(stage) {
    const { canvas } = stage;
    const pixelOf = (/** @type {PointerEvent} */ event) => [event.offsetX, event.offsetY];
    let mayScroll = false;
    canvas.addEventListener("touchmove", (event) => mayScroll || event.preventDefault());
    canvas.onpointerdown = (down) => {
      const start = pixelOf(down);
      mayScroll = down.pointerType === "touch" && this.letsScroll(stage, start);
      if (down.button !== 0 || this.busy || !stage.plot.contains(start[0], start[1])) return;
      canvas.setPointerCapture(down.pointerId);
      this.busy = true;
      let dragged = false;
      /** @type {Gesture} */
      const gesture = mayScroll
        ? { end: (moved) => moved || this.begin(stage, start).end?.(false) }
        : this.begin(stage, start);
      const listening = new AbortController();
      const on = (
        /** @type {"pointermove" | "pointerup" | "pointercancel"} */ type,
        /** @type {(at: number[]) => void} */ act,
      ) =>
        canvas.addEventListener(
          type,
          (event) => event.pointerId === down.pointerId && act(pixelOf(event)),
          listening,
        );
      const finish = () => {
        listening.abort();
        this.busy = false;
        gesture.end?.(dragged);
        stage.draw();
      };
      on("pointermove", (at) => {
        dragged ||= Math.hypot(at[0] - start[0], at[1] - start[1]) >= LEAST_DRAG;
        if (!dragged) return;
        stage.tooltip.show();
        gesture.move?.(at);
      });
      on("pointerup", finish);
      on("pointercancel", () => {
        dragged = true;
        finish();
      });
    };
    canvas.onpointermove = (event) => this.hover(stage, pixelOf(event));
    canvas.onpointerleave = ({ pointerType }) => pointerType === "touch" || stage.tooltip.show();
    this.attachKeys(stage);
  }

  /**
   * Whether a finger that lands here is left to scroll the page.
   * @param {Stage} stage
   * @param {number[]} pixel
   */
  letsScroll(stage, pixel) {
    const isOnHandle = this.player.handles.at(stage.handles, stage.plot, pixel);
    return matchMedia(IS_PHONE).matches && !this.chosen && !this.picker && !isOnHandle;
  }

  /**
   * Shift and the arrows move a crosshair; Enter clicks there.
   * @param {Stage} stage
   */
  attachKeys(stage) {
    /** @type {number[] | null} */
    let aim = null;
    const moves = /** @type {Record<string, number[]>} */ ({
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
    });
    stage.canvas.onkeydown = (event) => {
      const [{ plot }, move] = [stage, event.shiftKey && moves[event.key]];
      if (!move && event.key !== "Enter") return;
      event.preventDefault();
      const steps = plot.spacing.map((step) => step / 2);
      const from = aim ?? plot.window.map(([low, high]) => (low + high) / 2);
      const at = plot.rounded(
        from.map((value, axis) => value + (move ? move[axis] * steps[axis] : 0)),
        steps,
      );
      aim = at;
      stage.overlay = (brush) => crosshair(brush, at);
      if (!move) this.begin(stage, plot.pixel(at)).end?.(false);
      else this.player.say(`Aiming at (${at.map(written).join(", ")})`);
      stage.draw();
    };
    stage.canvas.onblur = () => {
      stage.overlay = null;
      stage.draw();
    };
  }

  /**
   * @param {Stage} stage
   * @param {number[]} pixel
   */
  hover(stage, pixel) {
    if (this.busy) return;
    const [found] = stage.near(pixel, REACH);
    const grabs =
      this.player.handles.at(stage.handles, stage.plot, pixel) ||
      (found && ["add", "move"].includes(this.tool));
    stage.canvas.style.cursor = grabs
      ? "grab"
      : stage.plot.contains(pixel[0], pixel[1])
        ? "crosshair"
        : "";
    stage.tooltip.show(found);
  }

  /**
   * @param {Stage} stage
   * @param {number[]} start
   * @returns {Gesture}
   */
  begin(stage, start) {
    const { drawing, player } = this;
    const reach = REACH * player.theme.weight;
    const [found] = stage.near(start, reach);
    const [id, grabbed] = found ?? [];
    stage.tooltip.show(found);
    if (this.picker)
      return { end: () => id !== undefined && this.picker?.(drawing.ids.indexOf(id)) };
    const place = (/** @type {number[]} */ [px, py]) =>
      stage.plot.rounded(
        stage.plot.point(px, py),
        this.snapping ? stage.plot.spacing : stage.spec.grain,
      );
    const put = (/** @type {number[]} */ pixel) => {
      const point = this.pointAt(place(pixel), this.colour);
      // A new point under an old one would change the data unseen.
      const [cover] = stage.near(
        stage.plot.pixel([point.x, point.y]),
        stage.radius(player.theme, -1),
      );
      stage.tooltip.show(cover);
      if (cover) return;
      const most = stage.spec.mostPoints.toLocaleString("en");
      this.edit(() => drawing.add(point) || player.say(`The stage holds at most ${most} points.`));
    };
    const click = (/** @type {boolean} */ dragged) => !dragged && this.tool === "add" && put(start);
    drawing.beginStroke();

    const handle =
      /** @type {any} */ (player.handles.at(stage.handles, stage.plot, start)) ??
      (this.tool === "probe" && player.film?.about.probe);
    if (handle && player.changeable && !["erase", "relabel", "spray"].includes(this.tool)) {
      const move = (/** @type {number[]} */ pixel) => {
        player.handles.move(handle, place(pixel));
        stage.draw();
      };
      if (this.tool === "probe") move(start);
      return { move };
    }
    if (this.lock) {
      player.say(this.lock);
      return {};
    }
    if (this.tool === "spray")
      return spraying(
        start,
        SPRAY_RADIUS * player.theme.weight,
        (pixel) => stage.plot.contains(pixel[0], pixel[1]) && put(pixel),
      );
    if (this.tool === "erase" || this.tool === "relabel") {
      const rub = (/** @type {number[]} */ pixel) =>
        this.edit(() => {
          for (const [id, point] of stage.near(pixel, reach)) {
            const relabelled = { ...point, ...this.pointAt([point.x, point.y], this.colour) };
            drawing.change(id, this.tool === "erase" ? undefined : relabelled);
          }
        });
      rub(start);
      return { move: rub };
    }
    if (id !== undefined && grabbed) {
      return {
        move: (pixel) =>
          this.edit(() => drawing.change(id, this.pointAt(place(pixel), grabbed.colour))),
        end: click,
      };
    }
    return this.tool === "add" ? trailing(start, 1.6 * reach, put) : {};
  }

  /**
   * @param {number[]} at
   * @param {number | null} colour
   * @returns {Point}
   */
  pointAt([x, y], colour) {
    const { target, classRows } = /** @type {Part} */ (this.drawing.stage);
    // With a single input, a point's height is only its class.
    const row = classRows?.indexOf(colour);
    return { x, y: row >= 0 ? row : y, colour: target ? colour : null };
  }
}

/**
 * A point for a click, and a trail of them for a drag.
 * @param {number[]} start
 * @param {number} gap
 * @param {(pixel: number[]) => void} put
 * @returns {Gesture}
 */
function trailing(start, gap, put) {
  let latest = start;
  put(start);
  return {
    move(pixel) {
      if (Math.hypot(pixel[0] - latest[0], pixel[1] - latest[1]) < gap) return;
      latest = pixel;
      put(pixel);
    },
  };
}

/**
 * @param {number[]} start
 * @param {number} radius
 * @param {(pixel: number[]) => unknown} put
 * @returns {Gesture}
 */
function spraying(start, radius, put) {
  let [x, y] = start;
  const puff = () => {
    const [angle, distance] = [2 * Math.PI * Math.random(), radius * Math.sqrt(Math.random())];
    put([x + distance * Math.cos(angle), y + distance * Math.sin(angle)]);
  };
  for (let first = 0; first < 3; first++) puff();
  const timer = setInterval(puff, SPRAY_INTERVAL);
  return {
    move(pixel) {
      if (Math.hypot(pixel[0] - x, pixel[1] - y) < radius / 3) return;
      [x, y] = pixel;
      puff();
    },
    end: () => clearInterval(timer),
  };
}

/**
 * @param {import("./marks.js").Brush} brush
 * @param {number[]} at
 */
function crosshair({ context, plot, theme }, at) {
  const [x, y] = plot.pixel(at);
  theme.apply(context, "focus");
  context.stroke(new Path2D(`M${x - 12} ${y}h24M${x} ${y - 12}v24`));
}
