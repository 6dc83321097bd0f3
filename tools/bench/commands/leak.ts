import { type Benchmark, isChosen, median } from '../benchmark.ts';
import { inNewFolder, watched } from './watched.ts';

const fewestSamples = 30;

/** How resident memory grows while `siglab run` trains each study's network for `steps` steps. */
export const leak: Benchmark = async (options) =>
  ['radio', 'digits', 'ships']
    .filter((study) => isChosen(`leak/${study}`, options))
    .map((study) => {
      const { steps, threads, backend } = options;
      const settings = `training.steps=${steps} training.epochs=100 training.patience=100`;
      const line = `run ${study} --threads ${threads} --backend ${backend} --set ${settings}`;
      const { seconds, usages } = inNewFolder((folder) => watched(line.split(' '), folder));
      const own = usages.filter(({ pid }) => pid === usages.at(-1)?.pid);
      if (own.length < fewestSamples) {
        throw new Error(`${steps} steps of ${study} are too few to show a slope. Raise --steps.`);
      }
      // The first third holds the start, and medians pass over the collector's rise and fall.
      const [early, late] = [1, 2].map((third) => {
        const part = own.slice((third * own.length) / 3, ((third + 1) * own.length) / 3);
        return {
          seconds: median(part.map((it) => it.seconds)),
          megabytes: median(part.map((it) => it.megabytes)),
        };
      });
      const megabytesPerSecond =
        (late.megabytes - early.megabytes) / (late.seconds - early.seconds);
      return {
        name: `leak/${study}`,
        seconds,
        peer: null,
        peerSeconds: null,
        ratio: null,
        peakMegabytes: own.at(-1)?.peakMegabytes,
        earlyMegabytes: early.megabytes,
        lateMegabytes: late.megabytes,
        megabytesPerHour: 3600 * megabytesPerSecond,
      };
    });
