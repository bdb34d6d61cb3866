let latest = 0;

/**
 * Returns a whole number that increases with each call, and that another tab is unlikely to repeat.
 */
export function timestamp() {
  latest = Math.max(latest + 1, 1000 * Date.now() + Math.floor(1000 * Math.random()));
  return latest;
}
