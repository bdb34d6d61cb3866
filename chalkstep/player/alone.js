/** The player in a file of its own, with one scene and no Python. */

/** @import {Shown} from "./protocol.js" */

import { inflated } from "./base/bytes.js";
import { Player } from "./player.js";

/**
 * @param {HTMLElement} parent
 * @param {Shown} shown
 * @param {string} plotly Gzipped, in base64.
 */
export async function playAlone(parent, shown, plotly) {
  const player = new Player({
    send: null,
    link: shown.setup.page,
    base: "",
    returning: false,
    write: () => true,
    reach: async () => {},
    plotly: async () => URL.createObjectURL(await inflated(plotly, "gzip").blob()),
  });
  parent.append(player.element);
  player.take(shown, await player.unwind(shown), null, 0);
}
