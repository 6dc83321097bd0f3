/** The tolerance is vmdpy's, which is absolute. */
export const job = { samples: 32_000, modes: 6, alpha: 2000, tolerance: 1e-7 };

export const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;

/** The seconds that some work takes on the clock and on the processor, with its result. */
export async function timed<Result>(work: () => Result | Promise<Result>) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(used);
  return { result, seconds: (performance.now() - start) / 1e3, cpuSeconds: (user + system) / 1e6 };
}
