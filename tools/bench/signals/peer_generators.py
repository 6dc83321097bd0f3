"""siglab's generators as they are written with NumPy and SciPy."""

from types import SimpleNamespace

import numpy as np
from arrays import phasors, power_of_two
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, signal

rng = np.random.default_rng(0)


def radio(job):
    count, sps, roll_off = job.count, job.samplesPerSymbol, job.rollOff
    samples = job.symbols * sps
    sources = np.empty((count, 2, samples), "c8")
    for source, (points, amplitude) in enumerate(zip(job.points, job.amplitudes)):
        points = np.array(points, "f4").view("c8")
        sent = points[rng.integers(len(points), size=(count, job.symbols + 12))]
        t = np.arange(sps) / sps + 6 - np.arange(13)[:, None] - rng.random((count, 1, 1))
        scaled = 4 * roll_off * t
        pulse = np.sin(np.pi * t * (1 - roll_off)) + scaled * np.cos(np.pi * t * (1 + roll_off))
        taps = (amplitude * pulse / (np.pi * t * (1 - scaled**2))).astype("c8")
        shaped = (sliding_window_view(sent, 13, axis=1).copy() @ taps).reshape(count, samples)
        drift = rng.uniform(-1e-3, 1e-3, (count, 1)).astype("f4") / sps
        turns = drift * np.arange(samples, dtype="f4") + rng.random((count, 1), "f4")
        np.multiply(shaped, phasors(turns), out=sources[:, source])
    deviation = float(np.hypot(*job.amplitudes) / np.sqrt(2) * 10 ** (-job.snrDb / 20))
    noise = deviation * rng.standard_normal((count, 2 * samples), "f4")
    return [(sources[:, 0] + sources[:, 1]).view("f4") + noise]


def ship(job):
    rate, vessel = job.sampleRateHz, SimpleNamespace(**job.vessel)
    time = np.arange(round(job.seconds * rate)) / rate
    openness = lambda hz: 1 - np.exp(-2 * np.pi * hz / rate)
    sine = lambda turns: np.sin((2 * np.pi * (turns - np.rint(turns))).astype("f4"))

    def peaked_noise(hz):
        poles = np.poly([1 - openness(hz), 1 - openness(hz / 2)]).astype("f4")
        noise = signal.lfilter(np.float32([1, -1]), poles, rng.standard_normal(len(time), "f4"))
        return noise * np.sqrt(len(noise) / (noise @ noise))

    wander = sine(rng.random() + rng.uniform(0.02, 0.1) * time)
    turns = np.cumsum(job.shaftHz / rate * (1 + job.drift * wander), dtype=float)
    places = (1024 * turns).astype(int) & 1023
    passages = np.arange(1024) / 1024 * len(vessel.blades)
    cosine, strength = (
        np.cos(2 * np.pi * passages),
        np.take(vessel.blades, np.rint(passages).astype(int), mode="wrap"),
    )
    source = np.zeros(len(time), "f4")
    for part in vessel.cavitation:
        sharp = part["sharpness"]
        pulse, trough = (cosine - sharp) / (1 - 2 * sharp * cosine + sharp**2), -1 / (1 + sharp)
        envelope = np.maximum(0, 1 + part["depth"] * (trough + strength * (pulse - trough)))
        source += peaked_noise(part["peakHz"]) * (part["level"] * envelope).astype("f4")[places]
    for tone in vessel.tones:
        if tone["order"] * job.shaftHz <= 0.45 * rate:
            source += tone["level"] * sine(tone["order"] * turns)
    echo = round(job.echoSeconds * rate)
    source[echo:] -= 0.5 * source[:-echo]

    swell = rng.uniform(0, 0.2) * sine(rng.random() + rng.uniform(0.08, 0.25) * time)
    heard = peaked_noise(rng.uniform(200, 700)) * (0.01 * (1 + swell))
    for first in rng.integers(len(time) - rate // 1000, size=int(rng.uniform(0, 2) * job.seconds)):
        heard[first : first + rate // 1000] += rng.normal(0, rng.uniform(0.01, 0.06), rate // 1000)
    # lfilter's coefficients are fixed, so the range is held for longer than siglab holds it.
    state = np.zeros(1)
    for first in range(0, len(time), 4096):
        span = (
            np.hypot(job.closestMetres, job.startMetres + job.metresPerSecond * time[first]) / 100
        )
        share, block = openness(8000 / np.sqrt(span)), slice(first, first + 4096)
        muffled, state = signal.lfilter([share], [1, share - 1], source[block], zi=state)
        heard[block] += 0.01 * 10 ** (job.sourceDb / 20) * span**-0.75 * muffled
    return [heard]


def vsp(job):
    depths = 100 + job.spacingMetres * np.arange(job.traces)
    tops = np.r_[0, np.cumsum(rng.uniform(*job.bedMetres, 1000))]
    tops = tops[tops < depths[-1] + 500]
    trend = np.minimum(rng.uniform(1700, 2300) + rng.uniform(0.6, 1.4) * tops, 5000)
    speeds = trend * (1 + rng.uniform(-job.contrast, job.contrast, len(tops)))
    impedances = speeds**1.25 * rng.uniform(0.97, 1.03, len(tops))

    hz, length = rng.uniform(*job.frequencyHz), power_of_two(2 * job.samples)
    t, damping = np.arange(job.samples), -np.log(1e-5) / length
    phase = (np.pi * (hz * t * job.intervalSeconds - 1.5)) ** 2
    source = fft.rfft((1 - 2 * phase) * np.exp(-phase - damping * t), length)

    def delays(seconds):
        """A running product, since a complex exp of every bin would take longer than all the rest."""
        samples = seconds / job.intervalSeconds
        steps = np.repeat(np.exp(-2j * np.pi * samples / length)[:, None], len(source), axis=1)
        steps[:, 0] = np.exp(-damping * samples)
        return np.cumprod(steps, axis=1, out=steps)

    down, up = (
        np.ones((len(tops), len(source)), complex),
        np.zeros((len(tops), len(source)), complex),
    )
    crossings = delays(np.diff(tops) / speeds[:-1])
    for i in reversed(range(len(tops) - 1)):
        turned = (1 - impedances[i + 1] / impedances[i]) / 2 * (up[i + 1] - down[i + 1])
        down[i], up[i] = (down[i + 1] + turned) / crossings[i], (up[i + 1] - turned) * crossings[i]
    scale = source / (down[0] - rng.uniform(*job.surfaceReflection) * up[0])
    layers = np.searchsorted(tops, depths, "right") - 1
    seconds = (depths - tops[layers]) / speeds[layers]
    down, up = (
        (
            fft.irfft((waves * scale)[layers] * delays(sign * seconds))[:, : job.samples]
            * np.exp(damping * t)
        ).astype("f4")
        for waves, sign in ((down, 1), (up, -1))
    )
    clean, band = down + up, signal.butter(4, 6 * hz * job.intervalSeconds, output="sos")
    noise = signal.sosfilt(band.astype("f4"), rng.standard_normal(clean.shape, "f4"))
    return [
        clean + noise * (np.linalg.norm(clean) / np.linalg.norm(noise) / 10 ** (job.snrDb / 20))
    ]


def digit(hand):
    shear = [[rng.uniform(0.7, 1.2), rng.uniform(-0.15, 0.15)], [rng.uniform(-0.45, 0.2), 1]]
    t = np.arange(5)[:, None] / 5
    spline = t ** np.arange(4) @ [[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]] / 2
    strokes = []
    for line in hand.split(" / "):
        start = np.empty((0, 2))
        for piece in line.split(", "):
            marks = np.array([divmod(int(mark), 10) for mark in piece.split()])
            points = np.r_[start, rng.normal(marks, 0.35) @ shear]
            near = np.clip(
                np.arange(len(points) - 1)[:, None] + np.arange(-1, 3), 0, len(points) - 1
            )
            start = points[-1:]
            strokes.append(np.r_[(spline @ points[near]).reshape(-1, 2), start])
    radius, points = rng.uniform(0.8, 1.7), np.concatenate(strokes)
    scale = (20 - 2 * radius) / np.ptp(points, axis=0).max()
    starts = np.concatenate([stroke[:-1] for stroke in strokes])
    x0, y0 = (13.5 + scale * (starts - points.mean(0))).astype("f4").T[:, :, None, None]
    steps = np.concatenate([np.diff(stroke, axis=0) for stroke in strokes])
    dx, dy = (scale * steps).astype("f4").T[:, :, None, None]
    x, y = np.arange(28, dtype="f4") - x0, np.arange(28, dtype="f4")[:, None] - y0
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1)
    distance = np.sqrt(((x - along * dx) ** 2 + (y - along * dy) ** 2).min(0))
    return np.rint(255 * np.clip(radius + 0.5 - distance, 0, 1)) / 255


def digits(job):
    ways = [job.hands[i % 10] for i in range(job.count)]
    return [digit(hands[rng.integers(len(hands))]) for hands in ways]
