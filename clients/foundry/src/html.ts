/** Markup in which text stays text. Foundry is handed nothing else. */

export class Html {
  constructor(readonly markup: string) {}
}

type Part = Html | string | number | Part[];

/** Escapes every value that is not itself `Html`. */
export function html(parts: TemplateStringsArray, ...values: Part[]): Html {
  return new Html(String.raw({ raw: parts }, ...values.map(markupOf)));
}

function markupOf(part: Part): string {
  if (Array.isArray(part)) return part.map(markupOf).join("");
  return part instanceof Html ? part.markup : String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Chat turns `[[1d6]]`, `@Macro[id]` and addresses into rolls and links, unless an element splits the text. */
export function unenriched(text: string): Html {
  const pieces = text.split(/(\[|:(?=\/\/)|w(?=ww\.))/i);
  return html`${pieces.map((piece, index) => (index % 2 ? html`<span>${piece}</span>` : piece))}`;
}
