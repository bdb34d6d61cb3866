/**
 * Keeps the replies to the links that were lately open, so that a reload or a return visit need not
 * wait for Python to start. The engine's reply depends only on the request and the release.
 */

/** @import {Open, Show, Shown} from "../../../player/protocol.js" */
/** @import {Needs} from "../../../player/services.js" */
/** @import {SiteHost} from "./host.js" */

import { withoutLongText } from "../../../player/engine/engine.js";

/** @typedef {number | "end" | undefined} Step */

const STEP = /(?<=[?&]step=)(\d+|end)(?=&|$)/;
/** Such a table is private, or too large to be worth keeping twice. */
const NAMES_A_TABLE = /[?&]stored=/;
const MOST_KEPT = 20;
/** In milliseconds. */
const PAUSE = 250;

/**
 * Returns the command of a request that only opens a link, with the step taken out of the link.
 * Stepping changes the address, but of the reply it changes only where the scene opens.
 * @param {Show} request
 */
export function openingIn({ scene, commands = [] }) {
  const [command] = commands;
  const isLink = !scene && commands.length === 1 && command.kind === "Open" && !command.from_file;
  if (!isLink || command.table?.private || NAMES_A_TABLE.test(command.link)) return null;
  const step = command.link.match(STEP)?.[0];
  return {
    command: { ...command, link: command.link.replace(STEP, "") },
    step: /** @type {Step} */ (step === undefined || step === "end" ? step : Number(step)),
  };
}

/**
 * Returns the reply as it would be for a link with this step, unless that is past the run's end.
 * @param {Shown | undefined} reply
 * @param {Step} step
 */
export function atStep(reply, step) {
  if (!reply?.arrival || step === undefined) return reply;
  return step !== "end" && step > reply.arrival.last
    ? undefined
    : { ...reply, arrival: { ...reply.arrival, step } };
}

/** A browser that has no room for these, or no cache, just asks Python. */
export class KeptReplies {
  /**
   * @param {string} root
   * @param {string} release
   */
  constructor(root, release) {
    this.prefix = `${root}${release}?`;
    this.cache = globalThis.caches?.open(`chalkstep-replies ${root}`).catch(() => undefined);
  }

  /** @param {object} command */
  addressOf(command) {
    return this.prefix + encodeURIComponent(JSON.stringify(command));
  }

  /**
   * @param {object} command
   * @returns {Promise<Shown | undefined>}
   */
  async find(command) {
    const kept = (await this.cache)?.match(this.addressOf(command));
    return kept?.then((response) => response?.json()).catch(() => undefined);
  }

  /** Nothing of a deleted table may stay behind. */
  async clear() {
    const cache = await this.cache;
    for (const key of (await cache?.keys()) ?? []) await cache?.delete(key);
  }

  /**
   * @param {{command: object, step: Step}} opening
   * @param {Shown} reply
   */
  async keep({ command, step }, reply) {
    // A notice may be about the step, and a lesson's link opens on a step of its own.
    if (reply.notice || (step !== undefined && step !== reply.arrival?.step)) return;
    const response = new Response(JSON.stringify(reply));
    const cache = await this.cache;
    await cache?.put(this.addressOf(command), response);
    for (const old of (await cache?.keys())?.slice(0, -MOST_KEPT) ?? []) await cache?.delete(old);
  }
}

/**
 * Once the user pauses, asks what a reload would ask, so that the host keeps the reply.
 * @param {SiteHost} host
 * @param {Needs<"address" | "session" | "store" | "library">} services
 */
export function prepareForReloads(host, { address, session, store, library }) {
  let [timer, prepared] = [0, ""];
  const prepare = async () => {
    if (session.inFlight) return later();
    /** @type {Open} */
    const open = { kind: "Open", link: host.link };
    const commands = [await session.commandOf({ command: open, key: address.key })];
    /** @type {Show} */
    const request = { kind: "Show", scene: null, commands };
    const opening = JSON.stringify(openingIn(request)?.command);
    if (!opening || opening === prepared) return;
    prepared = opening;
    const reply = await host.prepare(JSON.stringify(request, withoutLongText));
    if (reply?.kind !== "Shown" && prepared === opening) prepared = "";
  };
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(prepare, PAUSE);
  };
  address.onWrite.add(later);
  store.listen((key, name) => {
    if (name !== "source" || library.has(key)) return;
    prepared = "";
    host.preparing.abort();
    host.kept.clear();
  });
}
