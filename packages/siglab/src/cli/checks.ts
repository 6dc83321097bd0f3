import { counted, printable } from '@siglab/core';
import { gate, type GateOptions } from '../checks/gate.ts';
import { verify, type VerifyOptions } from '../checks/verify.ts';
import { secondsIn } from './durations.ts';
import { type OutputFlags, print } from './output.ts';
import { supervise } from './supervise.ts';

export async function verifyTarget(
  flags: OutputFlags & VerifyOptions & { target: string },
): Promise<void> {
  const result = await supervise((watch) => verify(flags.target, { ...flags, ...watch }));
  const { ok, differences, standard, sameCode, runIds } = result;
  const where =
    standard === 'same bits'
      ? 'the same backend and machine type'
      : 'another backend or machine type';
  const lines = [
    ...differences.map((difference) => `${placeOf(difference)}: ${difference.message}`),
    ...(standard ? [`Ran ${counted(runIds.length, 'trial')} again, on ${where}.`] : []),
    ...(sameCode === false ? ['The code has changed since the result was recorded.'] : []),
    ok ? `Verified: ${standard}.` : 'Not verified.',
  ];
  print(flags, result, lines.map(printable).join('\n'));
  if (!ok) process.exitCode = 1;
}

interface GateFlags extends OutputFlags, GateOptions {
  results: string[];
  timeLimit?: string;
}

export async function gateResults({ timeLimit, ...flags }: GateFlags): Promise<void> {
  const options = { ...flags, timeLimitSeconds: secondsIn(timeLimit) };
  const result = await supervise((watch) => gate(flags.results, { ...options, ...watch }));
  const line = (finding: (typeof result.findings)[number]) =>
    printable(`${finding.outcome.padEnd(10)}  ${placeOf(finding)}: ${finding.message}`);
  const passed = result.findings.filter(({ outcome }) => outcome === 'passed');
  const failed = result.findings.filter(({ outcome }) => outcome !== 'passed');
  const lines = [...passed.map(line), ...result.reports.map((page) => `Report: ${page}`)];
  print(flags, result, [...lines, `The gate ${result.ok ? 'passed' : 'failed'}.`].join('\n'));
  if (!result.ok) throw new Error(['These fail the gate:', ...failed.map(line)].join('\n  '));
}

type Place = Partial<Record<'study' | 'table' | 'row' | 'metric', string>> & { seed?: number };

function placeOf({ study, table, row, seed, metric }: Place): string {
  const parts = [study, table, row, seed === undefined ? undefined : `seed ${seed}`, metric];
  return parts.filter((part) => part !== undefined).join(', ');
}
