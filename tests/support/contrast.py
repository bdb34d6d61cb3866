"""WCAG's contrast ratio. A colour is red, green and blue from 0 to 255, along the last axis."""

import numpy as np


def channels(colour):
    return np.array([*bytes.fromhex(colour.strip()[1:])], float)


def contrast(one, other):
    def luminance(colour):
        shares = np.asarray(colour) / 255
        linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    ratio = luminance(one) / luminance(other)
    return np.maximum(ratio, 1 / ratio)
