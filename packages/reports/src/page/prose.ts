import { html, type Markup } from '../html.ts';

/** Its lines break between words, and not after an option's first hyphen. */
export function code(text: string): Markup {
  const words = text.split(/( )/).map((word, at) => (at % 2 ? word : html`<span>${word}</span>`));
  return html`<code>${words}</code>`;
}

/** What stands between backticks is shown as code. */
export function prose(text: string): Markup {
  return html`${text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : part))}`;
}

export function paragraphs(kind: string, texts: string[]): Markup[] {
  return texts.map((text) => html`<p class="${kind}">${prose(text)}</p>`);
}
