/**
 * Lets a part announce an event without knowing which other parts listen.
 * @template {unknown[]} [Details=[]]
 */
export class Signal {
  /** @type {((...details: Details) => void)[]} */
  listeners = [];

  /** @param {(...details: Details) => void} listener */
  add(listener) {
    this.listeners.push(listener);
  }

  /** @param {Details} details */
  emit(...details) {
    for (const listener of this.listeners) listener(...details);
  }
}
