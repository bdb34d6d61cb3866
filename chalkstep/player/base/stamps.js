let latest = 0;

/** A whole number that is larger each time, and that another tab will not come up with. */
export function stamp() {
  latest = Math.max(latest + 1, 1000 * Date.now() + Math.floor(1000 * Math.random()));
  return latest;
}
