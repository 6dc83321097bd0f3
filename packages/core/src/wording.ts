/** To so many significant figures, as a message shows a number. */
export function toFigures(value: number, figures: number): number {
  return Number(value.toPrecision(figures));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A newline or an escape code in a name must not redraw the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (code) =>
    code === '\n' ? '\\n' : `\\x${code.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}
