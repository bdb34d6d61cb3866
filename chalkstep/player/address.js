/** The address bar has one writer: this. */

/** @import {Player} from "./player.js" */

import { embedding } from "./history.js";

/** Browsers refuse more than a hundred history writes in ten seconds. */
const INTERVAL = 150;
const BURST = 20;
/** Longer than a display frame, as a write costs the browser more than a step does. */
const PAUSE = 40;

export class Address {
  /**
   * @param {Player} player
   * @param {AbortSignal} signal
   */
  constructor(player, signal) {
    this.player = player;
    this.path = location.pathname;
    /** The query, with {state} for the step and the modes. Empty where there is none to write. */
    this.template = "";
    this.timer = 0;
    this.debtUntil = 0;
    for (const type of ["pointerdown", "beforeunload"]) {
      addEventListener(type, () => this.timer && this.write(), { capture: true, signal });
    }
    addEventListener(
      "popstate",
      ({ isTrusted }) => {
        if (!isTrusted) return;
        this.template = "";
        // Streamlit reruns another page, but cannot tell a return to this one from a rerun.
        if (!this.left) player.server.ask({ link: location.search.slice(1) });
      },
      { signal },
    );
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  /**
   * @param {Iterable<string>} modes
   * @param {number | null} step
   */
  static state(modes, step) {
    return [...[...modes].sort().map((mode) => `${mode}=1`), `step=${step ?? 0}`].join("&");
  }

  /** Whether another page is on its way. */
  get left() {
    return location.pathname !== this.path;
  }

  get query() {
    return this.template.replace(
      "{state}",
      Address.state(this.player.modes, this.player.linkedStep),
    );
  }

  /** Writes as soon as the steps pause, unless there has been a rush of writes. */
  update(urgent = false) {
    const wait = this.debtUntil - performance.now() - BURST * INTERVAL;
    clearTimeout(this.timer);
    if (urgent && wait <= 0) this.write();
    else this.timer = setTimeout(() => this.write(), Math.max(PAUSE, wait));
  }

  write() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.debtUntil = Math.max(this.debtUntil, performance.now()) + INTERVAL;
    if (!this.template || this.left) return;
    const rest = String(new URLSearchParams(embedding()));
    history.replaceState(history.state, "", `?${this.query}${rest && `&${rest}`}`);
  }
}
