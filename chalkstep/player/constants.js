// Made by `make types`, from engine/protocol/constants.py. Do not edit.

export const LARGEST_FILE = 20971520;
export const MOST_CHOICES = 12;
export const MOST_CLICKS = 1000;
export const PAD_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
export const STATE_PARAMS = ["clicks", "controls", "large", "lock", "numbers", "panel", "predict", "present", "show", "step", "theme", "zoom"];
export const TIE_TOLERANCE = 1e-09;
