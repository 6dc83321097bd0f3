import { BadInputError } from '@siglab/core';

/** Reads 90s, 45m, 1h30m or 2d. A bare number could be seconds or minutes, so it is refused. */
export function secondsIn(duration: string | undefined): number | undefined {
  if (duration === undefined) return undefined;
  const units: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };
  const part = /(\d+(?:\.\d+)?)\s*(s|m(?:in)?|h|d)\s*/gy;
  const parts = [...duration.matchAll(part)];
  if (parts.length === 0 || duration.replace(part, '') !== '') {
    throw new BadInputError(
      `--time-limit takes a time such as 90s, 45m or 1h30m, not "${duration}".`,
    );
  }
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * units[unit[0]], 0);
}

export function duration(seconds: number): string {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
