/** The player in a file of its own, with one scene and no Python. */

/** @import {Shown} from "./protocol.js" */

import { inflated } from "./base/bytes.js";
import { Player } from "./player.js";

/**
 * @param {HTMLElement} parent
 * @param {Shown} shown
 * @param {string} plotly Gzipped, in base64. It is empty where the page has its own.
 */
export async function playAlone(parent, shown, plotly) {
  const player = new Player({
    send: null,
    link: shown.setup.page,
    base: "",
    returning: false,
    write: () => true,
    reach: async () => {},
    plotly: async () =>
      URL.createObjectURL(plotly ? await inflated(plotly, "gzip").blob() : new Blob()),
  });
  parent.append(player.element);
  player.take(shown, await player.unwind(shown), null, 0);
  return player;
}
