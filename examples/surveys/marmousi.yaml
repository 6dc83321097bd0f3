# A towed streamer over all of Marmousi-II. Run `siglab data fetch marmousi2`, and copy this file into
# the folder that it names.
model:
  vp: vp_351x1701_10m.bin
  vs: vs_351x1701_10m.bin
  density: ro_351x1701_10m.bin
  rows: 351
  columns: 1701
  spacing: 10
source: { kind: explosion, frequency: 6 }
shots: { x: [6000, 9000], z: 10 }
receivers: { offset: { from: 100, to: 4000, step: 25 }, z: 10 }
components: pressure
freeSurface: true
duration: 4
sampleInterval: 0.004
# The soft sea floor's S waves are too short for this grid, and a streamer hardly hears them.
allowDispersion: true
