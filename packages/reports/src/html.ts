/** Text that is already HTML. Any other text is escaped on its way into a page. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | undefined | Content[];

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join('');
  // XML, and so SVG, cannot hold a control character.
  return String(content ?? '')
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
