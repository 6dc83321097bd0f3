"""An f-k and a median filter as they are written with SciPy. Arguments: the filter, an NPY, threads."""

import json
import sys
import time

import numpy as np
from scipy import fft, ndimage


def fk_filter(x):
    taper = np.hanning(98)[1:49, None]
    padded = np.concatenate([x[:1] * taper, x, x[-1:] * taper[::-1]])
    shape = [fft.next_fast_len(n, real=True) for n in padded.shape]
    spectrum = fft.rfft2(padded, shape)
    side = np.sign(fft.fftfreq(shape[0]))[:, None]
    return [fft.irfft2(spectrum * (side == sign), shape)[48 : 48 + len(x)] for sign in (1, -1)]


def median_filter(x):
    spectra, samples = fft.rfft(x), x.shape[1]
    lags = fft.irfft(spectra[1:] * spectra[:-1].conj(), samples).argmax(axis=1)
    arrivals = np.r_[0, np.cumsum((lags + samples // 2) % samples - samples // 2)]
    advance = np.exp(2j * np.pi * arrivals[:, None] * fft.rfftfreq(samples))

    def along(spectra, shift, width):
        median = ndimage.median_filter(fft.irfft(spectra * shift, samples), (width, 1))
        return fft.rfft(median) * shift.conj()

    down = along(spectra, advance, 21)
    up = along(spectra - down, advance.conj(), 11)
    return fft.irfft(up, samples), fft.irfft(down, samples)


name, path, threads = sys.argv[1:]
gather, rounds = np.load(path), []
with fft.set_workers(int(threads)):
    for _ in range(3):
        start = time.perf_counter()
        {"f-k": fk_filter, "median": median_filter}[name](gather)
        rounds.append(time.perf_counter() - start)
print(json.dumps(rounds))
