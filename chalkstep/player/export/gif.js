/** Writes GIF89a. A frame holds only the pixels that have changed, with a palette of its own. */

/** The last of a palette's 256 places lets the frame before show through. */
const UNCHANGED = 255;
const [CLEAR, END, MOST_CODES] = [256, 257, 4096];
const LONGEST_BLOCK = 255;

export class Gif {
  constructor() {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    this.parts = [];
    /** @type {Uint32Array | null} */
    this.before = null;
  }

  /**
   * @param {ImageData} image Opaque, and of the same size each time.
   * @param {number} seconds
   */
  add({ data, width, height }, seconds) {
    const pixels = new Uint32Array(data.buffer);
    if (!this.before) {
      this.write(...ascii("GIF89a"), ...pair(width), ...pair(height), 0x70, 0, 0);
      const forEver = [0x21, 0xff, 11, ...ascii("NETSCAPE2.0"), 3, 1, ...pair(0), 0];
      this.write(...forEver);
    }
    const { palette, places } = indexed(pixels, this.before ?? new Uint32Array(pixels.length));
    const staysAndShowsThrough = 0b101;
    this.write(
      0x21,
      0xf9,
      4,
      staysAndShowsThrough,
      ...pair(Math.round(100 * seconds)),
      UNCHANGED,
      0,
    );
    const hasFullPalette = 0x87;
    this.write(0x2c, ...pair(0), ...pair(0), ...pair(width), ...pair(height), hasFullPalette);
    this.parts.push(palette, inBlocks(compressed(places)));
    this.before = pixels;
  }

  /** @param {number[]} bytes */
  write(...bytes) {
    this.parts.push(Uint8Array.from(bytes));
  }

  file() {
    return new Blob([...this.parts, ";"], { type: "image/gif" });
  }
}

/** @param {string} text */
function ascii(text) {
  return new TextEncoder().encode(text);
}

/** @param {number} value */
function pair(value) {
  return [value & 255, value >> 8];
}

/**
 * A palette, and each pixel's place in it.
 * @param {Uint32Array} pixels
 * @param {Uint32Array} before
 */
function indexed(pixels, before) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  /** @type {[number, number][]} Stretches of one new colour. */
  const stretches = [];
  for (let start = 0, end = 1; start < pixels.length; start = end++) {
    if (pixels[start] === before[start]) continue;
    while (end < pixels.length && pixels[end] === pixels[start]) end++;
    stretches.push([start, end]);
    counts.set(pixels[start], (counts.get(pixels[start]) ?? 0) + end - start);
  }
  const { palette, nearest } = quantised(counts);
  const places = new Uint8Array(pixels.length).fill(UNCHANGED);
  for (const [start, end] of stretches) places.fill(nearest.get(pixels[start]) ?? 0, start, end);
  return { palette, places };
}

/**
 * Builds a palette by repeatedly adding the colour with the largest error. Flat fills therefore
 * keep their colours exactly, and so does a small mark of an unusual colour.
 * @param {Map<number, number>} counts Of pixels, by colour.
 */
function quantised(counts) {
  const [colours, weights] = [Uint32Array.from(counts.keys()), [...counts.values()]];
  const [channels, palette] = [new Uint8Array(colours.buffer), new Uint8Array(3 * 256)];
  const errors = new Float64Array(colours.length).fill(Number.POSITIVE_INFINITY);
  const places = new Uint8Array(colours.length);
  let worst = weights.reduce((most, weight, at) => (weight > weights[most] ? at : most), 0);
  for (let place = 0; place < UNCHANGED && errors[worst] > 0; place++) {
    const [red, green, blue] = channels.subarray(4 * worst, 4 * worst + 3);
    palette.set([red, green, blue], 3 * place);
    let largest = -1;
    for (let at = 0; at < colours.length; at++) {
      const distance =
        (channels[4 * at] - red) ** 2 +
        (channels[4 * at + 1] - green) ** 2 +
        (channels[4 * at + 2] - blue) ** 2;
      if (distance * weights[at] < errors[at]) {
        errors[at] = distance * weights[at];
        places[at] = place;
      }
      if (errors[at] > largest) [largest, worst] = [errors[at], at];
    }
  }
  return { palette, nearest: new Map(Array.from(colours, (colour, at) => [colour, places[at]])) };
}

/**
 * LZW, with codes that grow from 9 bits to 12.
 * @param {Uint8Array} places
 */
function compressed(places) {
  /** @type {number[]} */
  const bytes = [];
  /** By a code and the place that follows it. */
  const codes = new Uint16Array(MOST_CODES << 8);
  let [pending, bits, size, next] = [0, 0, 9, END + 1];
  const emit = (/** @type {number} */ code) => {
    pending |= code << bits;
    for (bits += size; bits >= 8; bits -= 8, pending >>= 8) bytes.push(pending & 255);
    if (next >= 1 << size && size < 12) size++;
  };
  emit(CLEAR);
  let prefix = places[0];
  for (let at = 1; at < places.length; at++) {
    const longer = (prefix << 8) | places[at];
    if (codes[longer]) {
      prefix = codes[longer];
      continue;
    }
    emit(prefix);
    prefix = places[at];
    if (next < MOST_CODES) codes[longer] = next++;
    else {
      emit(CLEAR);
      codes.fill(0);
      [size, next] = [9, END + 1];
    }
  }
  emit(prefix);
  emit(END);
  return bits ? [...bytes, pending] : bytes;
}

/**
 * Returns GIF's image data: the LZW code size, and then blocks that each begin with their length.
 * The last block is empty.
 * @param {number[]} bytes
 */
function inBlocks(bytes) {
  const framed = [8];
  for (let at = 0; at < bytes.length; at += LONGEST_BLOCK) {
    const block = bytes.slice(at, at + LONGEST_BLOCK);
    framed.push(block.length, ...block);
  }
  return Uint8Array.from([...framed, 0]);
}
