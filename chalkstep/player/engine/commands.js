/** Sends the changes that controls, handles and clicks ask for, unless the scene is locked. */

/** @import {Playhead} from "../playhead.js" */
/** @import {Offered, Patch} from "../types.js" */
/** @import {Order, Session} from "./session.js" */

export class Commands {
  /**
   * @param {Session} session
   * @param {Pick<Playhead, "changeable">} playhead
   */
  constructor(session, playhead) {
    this.session = session;
    this.playhead = playhead;
  }

  /** The function that a button or a cell in a block calls. It is null if nothing may change. */
  get applier() {
    return this.playhead.changeable ? (/** @type {Offered} */ offer) => this.accept(offer) : null;
  }

  /**
   * Changes a setting of the scene in view.
   * @param {Order} order
   * @param {boolean} moving Whether this is part of a drag.
   */
  adjust(order, moving = false) {
    if (this.playhead.changeable) this.session.order(order, moving);
  }

  /**
   * @param {Patch} patch
   * @param {boolean} moving Whether this is part of a drag.
   */
  apply(patch, moving = false) {
    const slot = moving ? String(Object.keys(patch)) : undefined;
    this.adjust({ command: { kind: "Change", patch }, slot }, moving);
  }

  /** @param {Offered} offer */
  accept({ patch, page, keep }) {
    if (page) this.session.goTo(page, true);
    else if (keep) this.session.order({ command: { kind: "Keep", what: keep } });
    else this.apply(patch);
  }
}
