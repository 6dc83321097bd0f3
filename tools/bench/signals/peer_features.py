"""siglab's features as they are written with NumPy and SciPy, in float32 wherever that serves."""

from functools import cache

import numpy as np
from arrays import power_of, power_of_two, upper_median
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal, sparse
from scipy.interpolate import CubicSpline


@cache
def hann(length):
    return signal.get_window("hann", length).astype("f4")


@cache
def low_pass(up, down):
    """siglab's design: flat over 0.8 of the band, and 70 dB down where aliases would reach that."""
    cutoff = 0.5 * min(up / down, 1)
    reach = int(np.ceil((70 - 7.95) / (2.285 * 4 * np.pi * 0.4 * cutoff)))
    window = ("kaiser", signal.kaiser_beta(70))
    return signal.firwin(2 * reach * up + 1, 2 * cutoff / up, window=window).astype("f4")


def resample(channels, job):
    common = np.gcd(job.fromHz, job.toHz)
    up, down = job.toHz // common, job.fromHz // common
    return signal.resample_poly(
        channels, up, down, axis=1, window=low_pass(up, down), padtype="edge"
    )


def frames_of(x, length):
    """Each less its mean. They cover the last axis, and overlap by half or more."""
    hops = -(-2 * (x.shape[-1] - length) // length)
    starts = np.floor(np.arange(hops + 1) * (x.shape[-1] - length) / max(hops, 1) + 0.5).astype(int)
    return centred(sliding_window_view(x, length, axis=-1)[..., starts, :])


def centred(x):
    return x - x.mean(-1, keepdims=True)


def power_spectrum(x, length):
    return power_of(fft.rfft(frames_of(x, length) * hann(length))).mean(-2) * (4 / length**2)


def three_halves_spectrum(x, length):
    frames = frames_of(x, length)
    first, second = (fft.rfft(part * hann(length)) for part in (frames, centred(frames**2)))
    return abs((first.conj() * second).mean(-2)) * (4 / length**2)


def power(channels, job):
    return [power_spectrum(x, job.frameLength) for x in channels]


def three_halves(channels, job):
    return [three_halves_spectrum(x, job.frameLength) for x in channels]


def bands_of(audio, job):
    """For each block of the recording, its segments' spectra over the band."""
    first, end = (int(np.ceil(hz * job.segmentSeconds)) for hz in (job.lowHz, job.highHz))
    segments = audio.reshape(-1, round(job.segmentSeconds * job.sampleRateHz))
    return (fft.rfft(segments)[:, first:end] for _ in range(job.repeats))


@cache
def mel_filters(count, bins, low_hz, high_hz):
    hz = 700 * np.expm1(np.linspace(np.log1p(low_hz / 700), np.log1p(high_hz / 700), bins + 2))
    edges = (hz - low_hz) / (high_hz - low_hz) * (count - 1)
    widths, offsets = np.maximum(np.diff(edges), 1)[:, None], np.arange(count) - edges[1:-1, None]
    weights = np.maximum(1 - np.maximum(-offsets / widths[:-1], offsets / widths[1:]), 0)
    return sparse.csr_array((weights / weights.sum(1, keepdims=True)).astype("f4"))


def log_mel(audio, job):
    def levels(power):
        filters = mel_filters(power.shape[1], job.bins, job.lowHz, job.highHz)
        return centred(np.log((filters @ power.T).T + 1e-10 * power.mean(1, keepdims=True)))

    return [levels(power_of(band)) for band in bands_of(audio, job)]


def variational_modes(band, job):
    """As siglab finds them: real gains from the power in 1024 groups of bins. vmdpy is far slower."""
    count, first = band.shape[1], int(np.ceil(job.lowHz * job.segmentSeconds))
    width = -(-count // 1024)
    starts = np.arange(0, count, width)
    power = np.add.reduceat(power_of(band), starts, axis=1)
    hz = ((first + (width - 1) / 2 + starts) * 0.5 / (first + count)).astype("f4")
    centres = np.linspace(hz[0], 0.5, job.modes, False, dtype="f4")[:, None, None]
    gains, rest = np.zeros((job.modes, *power.shape), "f4"), np.ones_like(power)
    for _ in range(job.iterations):
        for gain, shape in zip(gains, 1 + job.alpha * (hz - centres) ** 2):
            rest += gain
            rest -= np.divide(rest, shape, out=gain)
        energy = gains**2 * power
        centres = (energy @ hz / energy.sum(-1))[..., None]
    gains = np.take_along_axis(gains, centres.argsort(0), 0)
    return np.repeat(gains, width, axis=-1)[..., :count] * band


def envelope_spectra(audio, job):
    length = round(4 * job.maxModulationHz * job.segmentSeconds)
    averages = [power_spectrum, three_halves_spectrum][: 1 + (job.kind == "fused")]

    def features(band):
        modes = variational_modes(band, job) if job.decomposition == "vmd" else band[None]
        size = power_of_two(band.shape[1])
        pooling = np.ones(size // power_of_two(2 * length), "f4")
        coarse = abs(fft.ifft(modes, size)).reshape(*modes.shape[:2], -1, len(pooling)) @ pooling
        envelopes = fft.irfft(fft.rfft(coarse)[..., : length // 4 + 1], length)
        spectra = np.concatenate(
            [average(envelopes, length)[..., 1 : job.bins + 1] for average in averages]
        )
        return np.log1p(spectra / upper_median(spectra)).transpose(1, 2, 0)

    return [features(band) for band in bands_of(audio, job)]


def rough_median(x, count):
    return upper_median(x[..., np.arange(count) * x.shape[-1] // count])


def whiten(spectra, first, end, bin_hz):
    """In place. Tones give way to noise."""
    power, edges = power_of(spectra), [first]
    while edges[-1] < end:
        edges.append(min(edges[-1] + int(np.ceil(max(16 / bin_hz, edges[-1] / 25))), end))
    widths = np.diff(edges)
    levels = upper_median(
        power[:, np.array(edges[:-1])[:, None] + np.arange(127) * widths[:, None] // 127]
    )[..., 0]
    spectra[:, first:end] *= np.repeat(levels**-0.5, widths, axis=1)
    rows, tones = np.nonzero(power[:, first:end] > np.repeat(12 * levels, widths, axis=1))
    noise = np.random.default_rng(0).normal(0, np.sqrt(0.5 / np.log(2)), (len(rows), 10))
    spectra[rows[:, None], first + tones[:, None] + np.arange(-2, 3)] = noise.view(complex)


def band_envelopes(frames, rate, length):
    """[bands, length]: the squared envelopes of the whitened octaves, summed over the channels."""
    samples, top = frames.shape[1], min(0.48 * rate, 24000)
    size, fade = power_of_two(samples), -(-samples // 25)
    lows = [hz for hz in (50, 500, 1000, 2000, 4000, 8000, 16000) if 1.3 * hz < top]
    edges = np.rint(np.r_[lows, top] * size / rate).astype(int)
    frames, ramp = centred(frames), hann(2 * fade)[:fade]
    frames[:, :fade] *= ramp
    frames[:, -fade:] *= ramp[::-1]
    spectra = fft.rfft(frames, size)
    whiten(spectra, edges[0], edges[-1], rate / size)

    def envelope(low, high):
        count = max(power_of_two(high - low), length)
        power = power_of(fft.ifft(spectra[:, low:high], count))
        usual, span = (
            rough_median(power[:, : count * samples // size], 999),
            int(np.ceil(0.25 * rate / size * count)),
        )
        starts = np.arange(0, count, span)
        widths = np.minimum(span, count - starts)
        near = upper_median(power[:, starts[:, None] + np.arange(63) * widths[:, None] // 63])[
            ..., 0
        ]
        limited = np.minimum(power, np.repeat(6 * np.maximum(usual, near), widths, axis=1))
        return limited.sum(0).reshape(length, -1) @ np.full(count // length, count, "f4")

    return np.array([envelope(low, high) for low, high in zip(edges, edges[1:])])


def levelled(envelopes, seconds):
    count = envelopes.shape[1]
    starts = np.arange(129) * count // 128
    means = np.add.reduceat(envelopes, starts[:-1], axis=1) / np.diff(starts)
    amplitudes = np.sqrt(means / envelopes.mean(1, keepdims=True))
    passed = np.clip((0.55 - np.arange(129) / (2 * seconds)) / 0.2, 0, 1)
    slow = fft.irfft(fft.rfft(np.c_[amplitudes, amplitudes[:, ::-1]]) * passed)
    places = np.arange(count) * 128 / count - 0.5
    levels = np.array([np.interp(places, np.arange(256), row) for row in slow], "f4")
    return envelopes / (np.maximum(levels, 0) ** 2 + 0.03)


def demon_gram(audio, job):
    rate = job.sampleRateHz
    samples = min(audio.shape[1], 10 * rate)
    hops = int(np.ceil(2 * (audio.shape[1] / samples - 1)))
    hop, seconds = (audio.shape[1] - samples) // max(hops, 1), power_of_two(samples) / rate
    length = power_of_two(1280 * seconds)
    heard, size = int(length / seconds * samples / rate), power_of_two(9.99 * length / seconds)
    rows = []
    for start in hop * np.arange(hops + 1):
        envelopes = band_envelopes(audio[:, start : start + samples], rate, length)[:, :heard]
        level = centred(levelled(envelopes, samples / rate))
        spectra = fft.rfft(level * hann(heard), size)[:, : int(320 * size * seconds / length)]
        rows += [power_of(spectra[first:].cumsum(0)) for first in range(len(spectra))]
    return rows


def emd(audio, job):
    rest, modes = audio[0].astype(float), []
    times = np.arange(len(rest))

    def envelope(x, places):
        knots = np.r_[-1, places, len(x)]
        return CubicSpline(knots, x[np.r_[places[0], places, places[-1]]], bc_type="natural")(times)

    for _ in range(job.modes - 1):
        mode = rest
        for _ in range(10):
            turns = np.diff((mode[1:] > mode[:-1]).view("i1"))
            mode = (
                mode - sum(envelope(mode, np.flatnonzero(turns == way) + 1) for way in (-1, 1)) / 2
            )
        rest = rest - mode
        modes.append(mode)
    return [rest, *modes[::-1]]
