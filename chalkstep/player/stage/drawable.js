/** The types of all that can be painted: Python's marks, and those that only the player makes. */

/** @import {Contour, Curve, Group, Mark, Numbers, Score, Style} from "../vocabulary.js" */
/** @import {Theme} from "../base/theme.js" */
/** @import {Point} from "../types.js" */
/** @import {Labels} from "./labels.js" */
/** @import {Plot} from "./plot.js" */

/**
 * @typedef {object} Blend A score that is `share` of the way from one step's to the next's.
 * @property {"Blend"} kind
 * @property {Score | Blend} from
 * @property {Score | Blend} to
 * @property {number} share
 */

/**
 * @typedef {object} PointNumbers Writes beside each of these rows its number in the user's table.
 * @property {"PointNumbers"} kind
 * @property {number[]} rows
 * @property {Numbers} numbers The number of every row on the stage.
 * @property {Style} style
 */

/**
 * @typedef {Omit<Contour, "score"> & {score: Score | Blend}} MovingContour
 * @typedef {Omit<Curve, "score"> & {score: Score | Blend}} MovingCurve
 * @typedef {Exclude<Mark, Group | Contour | Curve> | MovingContour | MovingCurve | PointNumbers} Drawable
 * @typedef {{[One in Drawable as One["kind"]]: One}} DrawableByKind
 * @typedef {{[Kind in keyof DrawableByKind]: (mark: DrawableByKind[Kind], brush: Brush) => void}} Painters
 */

/**
 * @typedef {object} Brush All that a painter needs besides its mark.
 * @property {CanvasRenderingContext2D} context
 * @property {Plot} plot
 * @property {Theme} theme
 * @property {(row: number) => {at: [number, number], radius: number} | null} locate
 * @property {() => Point[]} training
 * @property {Labels} labels
 * @property {number[][]} [extent] The window that a raster covers, if the plot is zoomed.
 */

export {};
