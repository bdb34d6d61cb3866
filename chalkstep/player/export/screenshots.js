/** Saves screenshots. These replace figures when there is no Python or no run to draw them from. */

/** @import {Needs} from "../services.js" */
/** @import {RunView} from "../run_view.js" */

import { dataUrl, download, el, openDialog, textButton } from "../base/dom.js";
import { Theme } from "../base/theme.js";
import { SLIDE_HEIGHT } from "./raster.js";

/**
 * @param {Needs<"root" | "playhead" | "appearance">} services
 * @param {RunView} runView
 * @param {HTMLElement} panelBody
 */
export function offerScreenshots({ root, playhead, appearance }, runView, panelBody) {
  const savePicture = (/** @type {HTMLCanvasElement} */ canvas, part = "") =>
    canvas.toBlob(
      (png) => png && download(`${playhead.page}_step_${playhead.step}${part}.png`, png),
    );
  const pictures = [
    textButton("The stage, PNG", async () =>
      savePicture(await stagePicture(runView, { root, appearance })),
    ),
    textButton(
      "The open panel, PNG",
      async () => savePicture(await screenshotOf(panelBody, appearance.theme), "_panel"),
      { hidden: !panelBody.offsetWidth },
    ),
  ];
  openDialog(root, "Take it with you", el("div", { class: "cs-flow" }, ...pictures));
}

/**
 * @param {RunView} runView
 * @param {Needs<"root" | "appearance">} services
 */
function stagePicture({ dataPicture, plane, stage }, { root, appearance }) {
  if (dataPicture !== plane) return screenshotOf(stage, appearance.theme);
  const bold = Object.assign(new Theme(root), { textSize: 19, labelSize: 21, weight: 1.4 });
  return plane.snapshot(bold, SLIDE_HEIGHT / 2, 2);
}

/** Returns CSS that embeds the fonts in use, since an SVG image cannot fetch them. */
async function embeddedFonts() {
  const nameOf = (/** @type {string} */ family) => family.replaceAll('"', "");
  const loaded = [...document.fonts].filter(({ status }) => status === "loaded");
  const faces = [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule)
    .filter(({ style }) =>
      loaded.some(({ family }) => nameOf(family) === nameOf(style.getPropertyValue("font-family"))),
    );
  const embedded = faces.map(async ({ cssText, parentStyleSheet }) => {
    const path = /url\("(.*?)"\)/.exec(cssText)?.[1] ?? "";
    const response = await fetch(new URL(path, parentStyleSheet?.href ?? location.href));
    return cssText.replace(
      /src:[^)]*\)[^;]*/,
      `src: url("${await dataUrl(await response.blob())}")`,
    );
  });
  return (await Promise.all(embedded)).join("");
}

/**
 * Returns a large picture of an element. It is drawn from an SVG that holds a styled copy of it.
 * @param {HTMLElement} element
 * @param {Theme} theme
 */
async function screenshotOf(element, theme) {
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  const [originals, copies] = [element, copy].map(
    (root) => /** @type {HTMLElement[]} */ ([root, ...root.querySelectorAll("*")]),
  );
  for (const [place, original] of originals.entries()) {
    const computed = getComputedStyle(original);
    const style = Array.from(computed, (name) => `${name}:${computed.getPropertyValue(name)}`).join(
      ";",
    );
    if (original instanceof HTMLCanvasElement)
      copies[place].replaceWith(el("img", { src: original.toDataURL(), style }));
    else if (original.closest(".cs-zoom")) copies[place].remove();
    else copies[place].setAttribute("style", style);
  }
  const { width, height } = element.getBoundingClientRect();
  const markup = new XMLSerializer().serializeToString(copy);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><style>${await embeddedFonts()}</style><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.min(SLIDE_HEIGHT / height, (16 / 9) * (SLIDE_HEIGHT / width));
  const canvas = el("canvas", {
    width: Math.round(width * scale),
    height: Math.round(height * scale),
  });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = theme.colours.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
