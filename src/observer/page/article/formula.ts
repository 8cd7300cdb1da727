// Writes MathML on one line, since its layout carries the meaning: a half is not "1 2".

/** The signs that stand between an element's parts. */
const SIGNS: Record<string, string[]> = {
  mfrac: ['/'],
  msup: ['^'],
  msub: ['_'],
  msubsup: ['_', '^'],
  mover: ['^'],
  munder: ['_'],
  munderover: ['_', '^'],
};
const SEPARATORS: Record<string, string> = { mtable: '; ', mtr: ', ' };

function grouped(part: string): string {
  return /^(?:[\d.]+|.)$/u.test(part) ? part : `(${part})`;
}

export function formulaOf(element: Element): string {
  const name = element.localName;
  if (/^(?:annotation|annotation-xml|mphantom)$/.test(name)) return '';
  if (!element.children.length) return element.textContent?.trim() ?? '';
  const parts = [...element.children].map(formulaOf);
  const signs = SIGNS[name];
  if (signs) return parts.map((part, at) => (signs[at - 1] ?? '') + grouped(part)).join('');
  if (name === 'msqrt') return `sqrt(${parts.join(' ')})`;
  if (name === 'mroot') return `root(${parts.join(', ')})`;
  return parts.filter(Boolean).join(SEPARATORS[name] ?? ' ');
}
