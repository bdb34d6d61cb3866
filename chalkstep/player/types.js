/** @import {Controls, Progress, Show, TableFacts} from "./protocol.js" */

/**
 * What a film holds. Parts are described where they are made: views/core/marks.py, working.py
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
 * @typedef {NonNullable<Show["commands"]>[number]} Command
 * @typedef {NonNullable<Show["detail"]>} Detail
 * @typedef {Controls["main"][number]} Control
 * @typedef {{key: string, facts: TableFacts}} HeldTable A sample has no key until it is changed.
 *
 * @typedef {object} Host All that the player knows of where it runs.
 * @property {Send | null} send Null where there is no Python.
 * @property {string} link The page and query of the address. The home page's name is empty.
 * @property {boolean} returning Whether the user came to it by a reload, Back or Forward.
 * @property {string} base The page's address for other people, without a query.
 * @property {(query: string) => boolean} write Replaces the query, or says that it could not.
 * @property {(page: string) => Promise<void>} reach Goes to a page, and waits until it is there.
 * @property {() => Promise<string>} plotly The address of Plotly's script.
 * @property {(returning: boolean) => void} [onmove] Called when the user changes the address.
 */

/**
 * @callback Send Carries a request to the engine. It fails if the engine is out of reach.
 * @param {string} request
 * @param {(progress: Progress) => void} onProgress
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The reply.
 */

export {};
