import type { Interval, Summary } from '@siglab/statistics';

/** Four figures of a column's largest value. Among rates, also two figures of the smallest. */
export function decimalsFor(column: number[]): number {
  const exponents = column
    .map((value) => Math.floor(Math.log10(Math.abs(value))))
    .filter(Number.isFinite);
  if (exponents.length === 0) return 0;
  const [smallest, largest] = [Math.min(...exponents), Math.max(...exponents)];
  if (largest >= 0) return Math.max(0, 3 - largest);
  return Math.min(12, Math.max(3 - largest, 1 - smallest));
}

export function formatSummary({ mean, std, n }: Summary, decimals: number): string {
  return n === 1 ? mean.toFixed(decimals) : `${mean.toFixed(decimals)} ± ${std.toFixed(decimals)}`;
}

export function formatEffect(effect: number, decimals: number): string {
  if (!Number.isFinite(effect)) return 'none';
  return `${effect > 0 ? '+' : ''}${effect.toFixed(decimals)}`;
}

export function formatInterval({ low, high }: Interval, decimals: number): string {
  if (!Number.isFinite(high - low)) return 'unbounded';
  return `${formatEffect(low, decimals)} to ${formatEffect(high, decimals)}`;
}

export function formatP(p: number): string {
  return p < 0.0001 ? '< 0.0001' : p.toPrecision(2);
}
