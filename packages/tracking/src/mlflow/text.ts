// Users' text, made to fit where MLflow has rules.
import { sha256 } from '@siglab/core';

/** MLflow takes any letter, but its Python may not know those that Unicode has added lately. */
const letters = String.raw`\wÀ-ÖØ-öø-žΑ-ΡΣ-ωЀ-џ一-龥`;
const word = `[${letters}][${letters} .-]*`;
const others = new RegExp(`[^${letters}]+`, 'gu');
const validKey = new RegExp(`^${word}(/${word})*$`, 'u');

/**
 * The name itself if MLflow takes it as a key, or else a likeness with a digest to keep it distinct.
 * It has no quote or backslash, so it is also plain text inside a filter.
 */
export function keyFor(name: string): string {
  if (name.length <= 250 && validKey.test(name)) return name;
  return `${name.replace(others, '_').slice(0, 200)}-${sha256(name).slice(0, 8)}`;
}

/** At most `most` characters, without those that a server's database would refuse. */
export function clip(text: string, most: number, mark = '…'): string {
  const characters = [...text.replace(/[\0\p{Cs}]/gu, '\uFFFD')];
  if (characters.length <= most) return characters.join('');
  return characters.slice(0, most - mark.length).join('') + mark;
}

/** Markdown that shows the text as it is. Unlike a fence, nothing in the text can end an indent. */
export function codeBlock(text: string): string {
  // MLflow's page would spell out a no-break space.
  const lines = text
    .replaceAll('\u00A0', ' ')
    .trimEnd()
    .split(/\r\n?|\n/);
  return lines
    .flatMap(wrapped)
    .map((line) => `    ${line}`)
    .join('\n');
}

/** A long line pushes the rest of MLflow's page out of sight. A table's row is left whole. */
function wrapped(line: string): string[] {
  if (line.length <= 90 || /\S {3}/.test(line)) return [line];
  const indent = ' '.repeat(line.length - line.trimStart().length);
  return (line.match(/\S.{0,85}(?=\s|$)|\S+/g) ?? []).map((part) => indent + part);
}
