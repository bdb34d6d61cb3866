/**
 * Returns whether the user came to a page by a reload, Back or Forward.
 * @param {Window} view
 */
export function wasReturnedTo(view) {
  const [arrival] = view.performance.getEntriesByType("navigation");
  return /** @type {PerformanceNavigationTiming} */ (arrival)?.type !== "navigate";
}
