/** Joins a page's address to a scene's query. */

/**
 * The address of a published site's page ends in "#". A browser sends no server what follows that,
 * so the user's own data goes there. sharing.py joins them in the same way.
 * @param {string} base
 * @param {string} query
 */
export function linkAt(base, query) {
  const holdsOwnData = /(^|&)(points|stored)=/.test(query);
  return base.endsWith("#") && holdsOwnData ? base + query : `${base.replace(/#$/, "")}?${query}`;
}
