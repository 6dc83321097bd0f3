/** Fused features of a WAV file, from its bytes on. */
import { shipFeatures, shipFeatureSettings } from '@siglab/dsp';
import { openAudio } from '@siglab/formats';
import { peakMegabytes, timed } from './job.ts';

const [path, passes] = process.argv.slice(2);
const audio = openAudio(path);
function* blocks() {
  for (let pass = 0; pass < Number(passes); pass++)
    for (const [block] of audio.blocks()) yield block;
}
const { seconds, cpuSeconds } = await timed(() =>
  shipFeatures({ ...audio, blocks: blocks() }, shipFeatureSettings.parse({})),
);
console.log(JSON.stringify({ seconds, cpuSeconds, peakMegabytes: peakMegabytes() }));
