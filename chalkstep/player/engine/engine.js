/** Asks Python, by way of the host, and keeps asking while it is away. */

/** @import {Progress, Replies, Request} from "../protocol.js" */
/** @import {Host} from "../types.js" */

const MEANWHILE = "You can step and draw; it will catch up on its return.";
const RETRY_AFTER = 700;
/** A shorter text costs less to send than to be asked for. */
const LONGEST_SENT_UNASKED = 4000;

/** Python's reason, in words for the user. */
export class Refused extends Error {}

export class Engine {
  /**
   * @param {Host} host
   * @param {(said: string) => void} onAbsence Hears what to say, or "" once Python is back.
   */
  constructor(host, onAbsence) {
    this.host = host;
    this.onAbsence = onAbsence;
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
        this.onAbsence(reply ? "" : `The server is away${cause}. ${MEANWHILE}`);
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
function withoutLongText(_, value) {
  const isLong = value?.kind === "Content" && value.text?.length > LONGEST_SENT_UNASKED;
  return isLong && value.hash ? { ...value, text: null } : value;
}

/**
 * For a promise's `catch`: shows a refusal, and lets a cancelled request pass in silence.
 * @param {(reason: string) => void} show
 */
export function refusalTo(show) {
  return (/** @type {Error} */ error) => {
    if (error instanceof Refused) show(error.message);
    else if (error.name !== "AbortError") throw error;
    return undefined;
  };
}
