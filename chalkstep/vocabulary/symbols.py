"""The signs that mean the same on every page."""

COMMON_SYMBOLS = {
    "←": "becomes: the new value is worked out on the right",
    "∑": "a sum, with one term for each value of the index under it",
    "∏": "a product, with one factor for each value of the index under it",
    "‖": "the length of a vector: the square root of the sum of its squares",
    "∂": "a partial derivative: how fast the top changes as only the bottom does",
    "∇": "the gradient: a partial derivative for each weight",
    "∣": "given: only the cases in which what follows is true",
    "∝": "is proportional to: equal but for a factor that they all share",
    "exp": "e, about 2.718, to this power",
    "ln": "the natural logarithm, to base e",
    "log_2": "the logarithm to base 2, which gives bits",
    "tanh": "the hyperbolic tangent, which squashes any number to between −1 and 1",
    "max": "the largest of these",
    "min": "the smallest of these",
    "π": "pi, about 3.142",
}
