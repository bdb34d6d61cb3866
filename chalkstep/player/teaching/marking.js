/** Reads a typed number, and checks it against what Python says that its blank accepts. */

/**
 * Takes fractions, percentages, decimal commas and a typographic minus.
 * @param {string} text
 */
export function readNumber(text) {
  const parts = text
    .replace(/%\s*$/, "/100")
    .replaceAll("−", "-")
    .replaceAll(",", ".")
    .split("/")
    .map((part) => part.trim());
  if (
    parts.length > 2 ||
    !parts.every((part) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(part))
  )
    return null;
  const value = Number(parts[0]) / Number(parts[1] ?? 1);
  return Number.isFinite(value) ? value : null;
}

/**
 * @param {string[]} typed A text for each blank.
 * @param {[value: number, margin: number][][]} accepted What each blank accepts.
 */
export function isAccepted(typed, accepted) {
  return typed.every((text, blank) =>
    // Three digits after a comma may be thousands.
    [text, text.replace(/([1-9]\d*),(\d{3})(?!\d)/, "$1$2")].some((reading) => {
      const number = readNumber(reading) ?? Number.NaN;
      return accepted[blank].some(([value, margin]) => Math.abs(number - value) <= margin);
    }),
  );
}
