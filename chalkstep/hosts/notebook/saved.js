/** The player in a cell's output. It needs no kernel, so it plays in a saved notebook too. */

import { playAlone } from "../../player/alone.js";
import { react } from "./figures.js";
import { followTheme, setUpFrame } from "./frame.js";

const LEAST_WIDTH = 1000;

/** @param {{title: string, shown: import("../../player/protocol.js").Shown, plotly: string}} run */
export async function start({ title, shown, plotly }) {
  if (!plotly) Object.assign(window, { Plotly: { react } });
  followTheme(await playAlone(setUpFrame(title, LEAST_WIDTH), shown, plotly));
}
