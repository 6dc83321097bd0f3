/** One separation in a process of its own, from opening the capture to the last output. */
import { separateRadio } from '@siglab/siglab';

const [start, processorStart] = [performance.now(), process.cpuUsage()];
await separateRadio(JSON.parse(process.argv[2]));
const { user, system } = process.cpuUsage(processorStart);
console.log(
  JSON.stringify({
    seconds: (performance.now() - start) / 1000,
    processorSeconds: (user + system) / 1e6,
    peakMegabytes: process.resourceUsage().maxRSS / 1024,
  }),
);
