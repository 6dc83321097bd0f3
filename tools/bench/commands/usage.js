// Loaded into a command and each of its workers, to say what the process uses. A worker ends by a
// kill, so this cannot wait for the exit.
import { appendFileSync, readFileSync } from 'node:fs';

/** On Linux, maxRSS starts from the memory of the process that started this one. */
function peakKilobytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

function note() {
  const { user, system } = process.cpuUsage();
  const usage = {
    pid: process.pid,
    seconds: process.uptime(),
    processorSeconds: (user + system) / 1e6,
    megabytes: process.memoryUsage.rss() / 2 ** 20,
    peakMegabytes: peakKilobytes() / 1024,
  };
  appendFileSync(String(process.env.SIGLAB_BENCH_USAGE), `${JSON.stringify(usage)}\n`);
}

setInterval(note, 100).unref();
process.on('exit', note);
