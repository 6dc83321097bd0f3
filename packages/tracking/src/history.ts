import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type HistoryPoint, historyPointSchema } from './run.ts';
import { parseOrRefuse, toJson } from './versioned-json.ts';

export const historyPath = (folder: string) => join(folder, 'history.jsonl');

export function appendHistory(folder: string, points: readonly HistoryPoint[]): void {
  appendFileSync(historyPath(folder), points.map((point) => toJson(point)).join(''));
}

export function readHistory(folder: string): HistoryPoint[] {
  const path = historyPath(folder);
  if (!existsSync(path)) return [];
  // What follows the last newline is nothing, or a line that a kill cut short.
  const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => parseOrRefuse(path, line, historyPointSchema));
}
