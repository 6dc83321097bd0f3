import {
  type Field,
  fieldOf,
  fourLayerSurvey,
  fourLayerVp,
  fourLayerVsp,
  type KnownVsp,
  mapped,
  randomVsp,
} from '@siglab/datasets';
import {
  fkFilter,
  medianFilter,
  separateByContinuation,
  type VspGather,
  type Wavefields,
  peakOf,
} from '@siglab/dsp';
import { decodeSafetensors, encodeSafetensors } from '@siglab/formats';
import { snrDb } from '@siglab/losses';
import { deviceOf } from '@siglab/nn';
import { checkGuidedMemory } from '../../knowledge/index.ts';
import type { TrialContext } from '../../study.ts';
import type { VspConfig } from './config.ts';
import { separateBySlopes } from './network.ts';

export async function vspTrial(config: VspConfig, context: TrialContext) {
  if (config.method === 'network' && config.data === 'layered') {
    const { traces, samples } = config.layered;
    checkGuidedMemory([traces, Math.ceil(samples / config.decimation)], 2, config.guided);
  }
  const truth =
    config.data === 'layered'
      ? randomVsp(config.layered, context.random.stream('model'), context.engine)
      : await paperVsp(context);
  const fields = await separate(truth.gather, config, context);
  const swapped = { up: fields.down, down: fields.up };
  const isUnguided = config.method === 'network' && config.guided.weight === 0;
  const { up, down } =
    isUnguided &&
    snrDb(swapped.up.values, truth.up.values) > snrDb(fields.up.values, truth.up.values)
      ? swapped
      : fields;

  const truths = { record: truth.gather.traces, 'true-up': truth.up, 'true-down': truth.down };
  saveSections({ up, down, ...(config.method === 'improved' && truths) }, truth.gather, context);
  return {
    upSnrDb: snrDb(up.values, truth.up.values),
    downSnrDb: snrDb(down.values, truth.down.values),
  };
}

function separate(
  gather: VspGather,
  config: VspConfig,
  context: TrialContext,
): Wavefields | Promise<Wavefields> {
  const { threads } = context.engine;
  switch (config.method) {
    case 'network':
      return separateBySlopes(gather, config, context);
    case 'f-k':
      return fkFilter(gather, config.fk, { threads });
    case 'median':
      return medianFilter(gather, config.median, { threads });
    case 'improved':
      return separateByContinuation(gather, config.continuation, { threads });
  }
}

/** It is modelled once, for every row and seed. */
async function paperVsp(context: TrialContext): Promise<KnownVsp> {
  const sharing = { name: 'modelling', inputs: fourLayerSurvey, perSeed: false };
  const bytes = await context.shared(sharing, async (inner) => {
    const { backend, threads } = inner.engine;
    const { gather, up, down } = fourLayerVsp({ backend: deviceOf(backend), threads });
    saveModel(inner);
    const depths = fieldOf([gather.depthsMetres.length, 1], (i) => gather.depthsMetres[i]);
    return encodeSafetensors({ arrays: { up, down, depths }, metadata: {} });
  });
  const { arrays } = decodeSafetensors(bytes, sharing.name);
  const [up, down] = [arrays.up, arrays.down].map(({ shape, values }) => ({
    shape,
    values: new Float32Array(values),
  }));
  const traces = mapped(down, (value, at) => value + up.values[at]);
  const depthsMetres = [...arrays.depths.values];
  return {
    gather: { traces, intervalSeconds: fourLayerSurvey.stepSeconds, depthsMetres },
    up,
    down,
  };
}

/** Fig. 5. */
function saveModel(context: TrialContext): void {
  const { cells, spacingMetres, wellMetres } = fourLayerSurvey;
  const vp = fieldOf([cells, 2], (row) => fourLayerVp(row * spacingMetres));
  const width = cells * spacingMetres;
  context.saveArray('vp', vp, {
    x: [width / 4, (3 * width) / 4],
    y: [0, width - spacingMetres],
    marks: [
      { x: wellMetres, label: 'well' },
      { x: wellMetres, y: 0, label: 'source' },
    ],
  });
}

/** Enough for a figure, which keeps the store small. */
const shownSamples = 500;

/** As shares of the record's peak. */
function saveSections(sections: Record<string, Field>, gather: VspGather, context: TrialContext) {
  const [traces, samples] = gather.traces.shape;
  const stride = Math.ceil(samples / shownSamples);
  const shown = Math.floor(samples / stride);
  const peak = peakOf(gather.traces.values);
  const axes = {
    x: [gather.depthsMetres[0], gather.depthsMetres[traces - 1]],
    y: [0, (shown - 1) * stride * gather.intervalSeconds],
  };
  for (const [name, { values }] of Object.entries(sections)) {
    const section = fieldOf([traces, shown], (i, t) => values[i * samples + t * stride] / peak);
    context.saveArray(name, section, axes);
  }
}
