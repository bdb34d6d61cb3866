/**
 * Keeps the replies to the links that were lately open, so that a reload or a return visit need not
 * wait for Python to start. The engine's reply depends only on the request and the release.
 */

/** @import {Open, Show, Shown} from "../../../player/protocol.js" */
/** @import {Needs} from "../../../player/services.js" */

import { withoutLongText } from "../../../player/engine/engine.js";

const STEP = /(?<=[?&]step=)\d+(?=&|$)/;
/** A table that is not in its link must not outlast its deletion here. */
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
  if (!isLink || NAMES_A_TABLE.test(command.link)) return null;
  const step = command.link.match(STEP)?.[0];
  return {
    command: { ...command, link: command.link.replace(STEP, "") },
    step: step === undefined ? undefined : Number(step),
  };
}

/**
 * Returns the reply as it would be for a link with this step, unless that is past the run's end.
 * @param {Shown | undefined} reply
 * @param {number | undefined} step
 */
export function atStep(reply, step) {
  if (!reply?.arrival || step === undefined) return reply;
  return step > reply.arrival.last ? undefined : { ...reply, arrival: { ...reply.arrival, step } };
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

  /**
   * @param {object} command
   * @param {Shown} reply
   */
  async keep(command, reply) {
    const response = new Response(JSON.stringify(reply));
    const cache = await this.cache;
    await cache?.put(this.addressOf(command), response);
    for (const old of (await cache?.keys())?.slice(0, -MOST_KEPT) ?? []) await cache?.delete(old);
  }
}

/**
 * Once the user pauses, asks what a reload would ask, so that the host keeps the reply.
 * @param {Needs<"host" | "address" | "session">} services
 */
export function prepareForReloads({ host, address, session }) {
  let [timer, prepared, asking] = [0, "", new AbortController()];
  const prepare = async () => {
    if (session.inFlight) return later();
    /** @type {Open} */
    const open = { kind: "Open", link: host.link };
    const commands = [await session.commandOf({ command: open, key: address.key })];
    /** @type {Show} */
    const request = { kind: "Show", scene: null, commands };
    const opening = JSON.stringify(openingIn(request)?.command);
    if (!opening || opening === prepared) return;
    asking = new AbortController();
    const body = JSON.stringify(request, withoutLongText);
    if (await host.send?.(body, () => {}, asking.signal).catch(() => null)) prepared = opening;
  };
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(prepare, PAUSE);
  };
  address.onWrite.add(later);
  // Python does one thing at a time, and what the user is waiting for comes first.
  session.onAsk.add(() => asking.abort());
}
