/** The address bar has one writer: this. */

/** @import {Player} from "./player.js" */

/** Browsers refuse more than about ten history writes a second. */
const LEAST_INTERVAL = 200;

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
    this.writtenAt = 0;
    for (const type of ["pointerdown", "beforeunload"]) {
      addEventListener(type, () => this.timer && this.write(), { capture: true, signal });
    }
    addEventListener(
      "popstate",
      () => {
        this.template = "";
        // Streamlit reruns another page, but cannot tell a return to this one from a rerun.
        if (location.pathname === this.path) player.server.ask({ link: location.search.slice(1) });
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

  get query() {
    return this.template.replace("{state}", Address.state(this.player.modes, this.player.step));
  }

  update() {
    this.timer ||= setTimeout(
      () => this.write(),
      Math.max(20, this.writtenAt + LEAST_INTERVAL - performance.now()),
    );
  }

  write() {
    clearTimeout(this.timer);
    Object.assign(this, { timer: 0, writtenAt: performance.now() });
    if (!this.template || location.pathname !== this.path) return;
    const embedding = [...new URLSearchParams(location.search)].filter(([name]) =>
      name.startsWith("embed"),
    );
    const rest = embedding.length ? `&${new URLSearchParams(embedding)}` : "";
    history.replaceState(history.state, "", `?${this.query}${rest}`);
  }
}
