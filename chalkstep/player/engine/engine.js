/** Sends requests to Python through the host, and retries while Python cannot be reached. */

/** @import {Progress, Replies, Request} from "../protocol.js" */
/** @import {Host} from "../types.js" */

const WHILE_OFFLINE = "You can step and draw; it will catch up on its return.";
const RETRY_AFTER = 700;
/** A shorter text is always sent, since that costs less than a second request would. */
const LONGEST_SENT_UNASKED = 4000;

/** Python refused a request. The message is written for the user. */
export class Refused extends Error {}

export class Engine {
  /**
   * @param {Host} host
   * @param {(said: string) => void} onConnectionChange It is given a message when Python cannot be
   *   reached, and "" when Python is back.
   */
  constructor(host, onConnectionChange) {
    this.host = host;
    this.onConnectionChange = onConnectionChange;
    /** Whether there is a Python to ask. A saved file has none. */
    this.online = Boolean(host.send);
    /** Whether the latest request failed to reach it. */
    this.away = false;
  }

  /**
   * @template {Request} Asked
   * @param {Asked} request
   * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void}} options
   * @returns {Promise<Replies[Asked["kind"]]>} Throws Refused, or the signal's reason.
   */
  async ask(request, { signal, onProgress = () => {} } = {}) {
    let withTexts = false;
    for (;;) {
      const body = JSON.stringify(request, withTexts ? undefined : withoutLongText);
      const send = this.host.send ?? this.host.recorded;
      let cause = "";
      const reply = await send?.(body, onProgress, signal).catch((error) => {
        cause = error?.cause ? ` (${error.cause})` : "";
      });
      signal?.throwIfAborted();
      if (this.away !== !reply)
        this.onConnectionChange(reply ? "" : `The server is away${cause}. ${WHILE_OFFLINE}`);
      this.away = !reply;
      if (!reply) await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER));
      else if (reply.kind === "Refusal") throw new Refused(reply.reason);
      else if (reply.kind !== "Missing") return reply;
      else if (withTexts) throw new Refused("This browser no longer has that table's cells.");
      else withTexts = true;
    }
  }
}

/**
 * @param {string} _
 * @param {any} value
 */
export function withoutLongText(_, value) {
  const isLong = value?.kind === "Content" && value.text?.length > LONGEST_SENT_UNASKED;
  return isLong && value.hash ? { ...value, text: null } : value;
}

/**
 * Returns a handler for a promise's `catch`, which shows a refusal and ignores a cancellation.
 * @param {(reason: string) => void} show
 */
export function refusalTo(show) {
  return (/** @type {Error} */ error) => {
    if (error instanceof Refused) show(error.message);
    else if (error.name !== "AbortError") throw error;
    return undefined;
  };
}
