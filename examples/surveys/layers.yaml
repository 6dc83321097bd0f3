# Four layers, shot from the top and recorded there and in a well. Metres, seconds, m/s and kg/m³.
#   siglab simulate examples/surveys/layers.yaml
#   siglab invert examples/surveys/layers.yaml --smooth 100
#   siglab separate elastic examples/surveys/layers.yaml --model inverted
model:
  spacing: 10
  rows: 81
  columns: 101
  layers:
    - { top: 0, vp: 2200, vs: 1200, density: 2100 }
    - { top: 150, dip: 6, vp: 2900, vs: 1600, density: 2250 }
    - { top: 360, dip: 3, vp: 2500, vs: 1350, density: 2200 }
    - { top: 600, dip: -5, vp: 3600, vs: 2050, density: 2400 }
source: { kind: explosion, frequency: 13 }
shots: { x: { from: 100, to: 900, step: 200 }, z: 10 }
receivers:
  - { x: { from: 0, to: 1000, step: 20 }, z: 10 }
  - { x: 600, z: { from: 20, to: 800, step: 20 } }
duration: 0.8
inversion: { bands: 6, iterations: 12 }
