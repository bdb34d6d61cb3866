/** Finds the replies that prebuilt.py worked out. */

/** @import {Show} from "../../../player/protocol.js" */

import { download, unzipped } from "./download.js";

/**
 * Returns the name of the request's prebuilt reply, or false. A request can have one only if its
 * last command replaces the whole scene, since the reply then depends on nothing else.
 * @param {Show} request
 */
function nameOf({ scene, commands = [], modes = [] }) {
  const last = commands.at(-1);
  if (last?.kind === "GoTo" && !scene) return [last.kind, last.page];
  if (last?.kind === "Open" && last.published)
    return [last.kind, last.link, modes.includes("present")];
  if (last?.kind === "Open") return !last.table && !last.from_file && [last.kind, last.link];
  const staysOnPage = commands.every(({ kind }) => kind !== "GoTo" && kind !== "Open");
  return last?.kind === "UsePreset" && staysOnPage && [last.kind, scene?.setup.page, last.name];
}

/**
 * @param {string} root
 * @param {Record<string, string>} replies
 * @param {any} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The reply, or nothing if the engine must answer.
 */
export async function prebuiltReply(root, replies, request, signal) {
  const isIdea = request.kind === "ReadIdea";
  const file =
    replies[
      JSON.stringify(isIdea ? [request.kind, request.page, request.edition] : nameOf(request))
    ];
  if (!file) return;
  const reply = await download(root + file, signal)
    .then((response) => unzipped(response).json())
    .catch(() => null);
  // A page opens with the settings that it was left with, and with the user's conventions. The
  // prebuilt reply will do only if it has the same.
  const { earlier = reply?.setup, book = {} } = request.commands?.at(-1) ?? {};
  const differs = (/** @type {string} */ name) =>
    (reply?.setup.settings[name] ?? book[name]) !== book[name];
  if (Object.keys(book).some(differs)) return;
  if (JSON.stringify(earlier) === JSON.stringify(reply?.setup)) return reply;
}
