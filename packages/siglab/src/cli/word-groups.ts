/** These take every key=value that follows. */
const assigning = ['--set', '--over', '--factor'];
/** These take a name, too, which the assignments must stay with. */
const naming = ['--variant', '--leave-out'];

export const repeatable = [...assigning, ...naming, '--also', '--row', '--where'];

/**
 * Lets `--set a=1 b=2` take both settings, yet leave alone a study that is named after them. The
 * words of one `--variant` become one value, a JSON list.
 */
export function groupWords(words: string[]): string[] {
  const left = words.flatMap(withoutEqualsSign);
  const grouped: string[] = [];
  for (let word = left.shift(); word !== undefined; word = left.shift()) {
    if (![...assigning, ...naming].includes(word) || !/^[^-]/.test(left[0] ?? '')) {
      grouped.push(word);
      continue;
    }
    const end = left.findIndex((next, at) => at > 0 && !/^[^-].*=/.test(next));
    const values = left.splice(0, end < 0 ? left.length : end);
    const flag = word;
    if (naming.includes(flag)) grouped.push(flag, JSON.stringify(values));
    else grouped.push(...values.flatMap((value) => [flag, value]));
  }
  return grouped;
}

function withoutEqualsSign(word: string): string[] {
  const flag = [...assigning, ...naming].find((name) => word.startsWith(`${name}=`));
  return flag ? [flag, word.slice(flag.length + 1)] : [word];
}
