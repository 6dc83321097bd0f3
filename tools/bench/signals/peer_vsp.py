"""siglab's f-k and median filters as they are written with SciPy, for live and evenly spaced traces."""

import numpy as np
from arrays import phasors, power_of, power_of_two, upper_median
from scipy import fft, ndimage


def spectra_of(traces):
    """The bins of the signal's band, and the length of the transform."""
    count, samples = traces.shape
    length = power_of_two(samples + 16)
    past = np.arange(1, min((length - samples) // 2, 24) + 1)
    fade = np.cos(np.pi * past / (2 * len(past) + 2)) ** 2
    padded = np.zeros((count, length), "f4")
    padded[:, :samples] = traces
    padded[:, samples - 1 + past] = fade * (2 * traces[:, -1:] - traces[:, -1 - past])
    padded[:, -past] = fade * (2 * traces[:, :1] - traces[:, past])
    spectra = fft.rfft(padded)

    power = power_of(spectra)
    box = np.ones(2 * -(-power.shape[1] // 200) + 1)
    mean = (1 / power.sum(1)) @ power
    smooth = np.convolve(mean, box, "same") / np.convolve(np.ones(len(mean)), box, "same")
    floor, quartile, peak = np.sort(smooth)[[len(smooth) // 8, len(smooth) // 4, -1]]
    least = min(1.3 * floor + 1e-6 * peak, (floor + peak) / 2)
    is_white = smooth[-1] > floor / 2 and quartile < least
    top = np.flatnonzero(smooth >= (least if is_white else 1e-6 * peak))[-1]
    return spectra[:, : int(np.ceil(1.1 * top)) + 4], length


def running_median(x, reach):
    """Along the last axis. Near an end, the window stops there and keeps its width."""
    reach = min(reach, (x.shape[-1] - 1) // 2)
    # SciPy has a fast way for one dimension alone.
    medians = ndimage.median_filter(x.ravel(), 2 * reach + 1).reshape(x.shape)
    medians[..., :reach], medians[..., -reach:] = medians[..., [reach]], medians[..., [-reach - 1]]
    return medians


def median_around(x):
    """The window shrinks at the ends."""
    medians = ndimage.median_filter(x, 7)
    for near in range(3):
        medians[near], medians[-1 - near] = (
            upper_median(end[: 2 * near + 1])[0] for end in (x, x[::-1])
        )
    return medians


def moveout_of(spectra, length):
    """Each trace's arrival, timing error and gain, and each gap's slope."""
    size = power_of_two(4 * spectra.shape[1])
    cross = spectra[1:] * spectra[:-1].conj()
    cross[:, 0] = 0
    correlations, rows = fft.irfft(cross, size), np.arange(len(cross))
    peaks, troughs = correlations.argmax(1), correlations.argmin(1)
    signs = np.where(-correlations[rows, troughs] > 1.15 * correlations[rows, peaks], -1, 1)
    best = np.where(signs > 0, peaks, troughs)
    before, at, after = (correlations[rows, (best + by) % size].astype(float) for by in (-1, 0, 1))
    between = (before - after) / (2 * (before - 2 * at + after))
    lags = (np.where(best > size / 2, best - size, best) + between) * length / size

    sizes = np.sqrt(np.vecdot(spectra, spectra).real)
    likeness = signs * at / (sizes[1:] * sizes[:-1])
    is_clear = likeness >= 0.6 * upper_median(likeness)
    slopes = np.interp(rows, rows[is_clear], running_median(lags[is_clear], 3))
    drifts = np.r_[0, np.cumsum(np.where(is_clear, lags - slopes, 0))]
    gains = np.r_[1, np.cumprod(np.where(is_clear, signs, 1))] * sizes / median_around(sizes)
    return np.r_[0, np.cumsum(slopes)] + drifts, drifts - median_around(drifts), gains, slopes


def shifts_of(gains, delays, bins, length):
    """Gain · exp(−iω · delay), as an outer product of coarse and fine steps, to spare most sines."""
    turns = -delays[:, None] / length
    coarse = phasors(turns * np.arange(0, bins, 32)) * gains[:, None].astype("f4")
    return (coarse[..., None] * phasors(turns * np.arange(32))[:, None]).reshape(len(turns), -1)[
        :, :bins
    ]


def fk_filter(traces, job):
    spectra, length = spectra_of(traces)
    arrivals, statics, gains, slopes = moveout_of(spectra, length)
    (count, bins), reach, edge = spectra.shape, job.extension, job.edgeTraces
    shifts = lambda gains, delays: shifts_of(gains, delays, bins, length)
    nodes = power_of_two(count + 2 * reach)
    grid, real = np.zeros((nodes, bins), "c8"), slice(reach, reach + count)
    np.multiply(spectra, shifts(1 / gains, -statics), out=grid[real])
    past = np.arange(1, reach + 1)
    taper = np.cos(np.pi * past / (2 * reach + 2)) ** 2
    for ends, end, way in ((slice(edge), 0, -1), (slice(-edge, None), -1, 1)):
        mean = (spectra[ends] * shifts(1 / gains[ends], -arrivals[ends])).mean(0)
        times = arrivals[end] - statics[end] + way * past * slopes[end]
        grid[reach + end % count + way * past] = mean * shifts(taper, times)

    least, most = np.log(np.sort(abs(slopes))[(np.array([0.02, 0.98]) * len(slopes)).astype(int)])
    wavenumbers = np.log(np.arange(1, nodes // 2, dtype="f4") / nodes)[:, None]
    slope = wavenumbers - np.log(np.maximum(np.arange(bins, dtype="f4"), 1e-9) / length)
    outside = np.maximum(float(least) - slope, slope - float(most)) / float(np.log(job.fan))
    fan, plane = np.sin(np.pi / 2 * np.clip(outside, 1, 2)) ** 2, fft.fft(grid, axis=0)
    restoring = shifts(gains, statics)

    def field(side):
        kept = np.zeros_like(plane)
        np.multiply(plane[side], fan, out=kept[side])
        return fft.irfft(fft.ifft(kept, axis=0)[real] * restoring, length)[:, : traces.shape[1]]

    return field(slice(1, nodes // 2)), field(slice(None, nodes // 2, -1))


def median_filter(traces, job):
    spectra, length = spectra_of(traces)
    bins = spectra.shape[1]
    samples = min(length, power_of_two(3 * bins))

    def median_along(spectra, times, gains, reach):
        flat = fft.irfft(spectra * shifts_of(1 / gains, -times, bins, length), samples)
        medians = running_median(flat.T, reach).T
        return fft.rfft(medians)[:, :bins] * shifts_of(gains, times, bins, length)

    def filtered(arrivals, statics, gains, _):
        down = median_along(spectra, arrivals, gains, job.downReach)
        return median_along(spectra - down, 2 * statics - arrivals, gains, job.upReach), down

    up, _ = filtered(*moveout_of(spectra, length))
    fields = filtered(*moveout_of(spectra - up, length))
    return [fft.irfft(field, length)[:, : traces.shape[1]] for field in fields]
