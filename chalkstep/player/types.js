/**
 * What Python sends. Parts are described where they are made: views/core/marks.py, working.py
 * and panels.py. Each has a `kind`, the name of its class.
 *
 * @typedef {{kind: string, [field: string]: any}} Part
 * @typedef {ArrayLike<number> & Iterable<number>} Numbers
 * @typedef {Record<string, string>} Patch Link parameters to change.
 *
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} line The lit line of pseudocode.
 * @property {number} pythonLine
 * @property {string} sentence
 * @property {Part[]} working
 * @property {Part[]} marks
 * @property {Record<string, any[]> | null} over
 * @property {Numbers | null} focus
 * @property {Numbers | null} sizes
 * @property {Numbers | null} colours
 * @property {Numbers | null} hollow
 * @property {number[]} columns
 * @property {Part[]} questions
 * @property {Part[] | null} cue
 *
 * @typedef {{x: number, y: number, colour: number | null, standIns?: (number | null)[]}} Point
 * @typedef {{colour: number, label: string}} Swatch
 *
 * @typedef {object} Envelope What is particular to one user, around the shared films.
 * @property {string} session
 * @property {string} page
 * @property {number} ack The latest request that this answers.
 * @property {string} arrival Changes when a scene is opened, rather than adjusted.
 * @property {number | "end" | null} step Where an arrival opens.
 * @property {string[]} modes
 * @property {string} address The link's query, with {state} for the step and the modes.
 * @property {{lineage: string, basis: string, gone: number[], next: number, ids: number[]}} table
 * @property {{key: string, version: string, data: string | null} | null} store
 * @property {string | null} fetch The key of a stored table that Python needs.
 * @property {string} onward The page to go to, if a request has led to another.
 * @property {{key: string, length: number}[]} films The run, any pinned run, and their comparison.
 * @property {string} message
 * @property {string} plotly
 * @property {Record<string, any>} replies
 */

export {};
