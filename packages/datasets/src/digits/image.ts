/** A digit is a square of this many pixels a side, with ink from 0 to 1. */
export const digitSide = 28;
export const digitPixels = digitSide * digitSide;

export type DigitImage = Float32Array;
