import type { Protocol } from 'devtools-protocol';
import { clip } from '../../core/text.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { fitsFilter } from './listing.js';

/** Shown beside the properties that the page's own rules set. */
const USUAL_PROPERTIES = new Set(
  'display visibility opacity position z-index width height color background-color font-family font-size font-weight overflow-x overflow-y pointer-events'.split(
    ' ',
  ),
);

function declarationsOf({ cssProperties }: Protocol.CSS.CSSStyle): Protocol.CSS.CSSProperty[] {
  // Properties without a source range are the browser's expansions of shorthands.
  return cssProperties.filter(({ range, disabled }) => range && !disabled);
}

/** The element's computed style, then the page's rules that match it, strongest first. */
export async function cssEntries(
  { tab, deadline }: OpContext,
  { document, id }: ResolvedTarget,
  filter: string | undefined,
): Promise<string[]> {
  const { cdp } = document;
  const sheets = new Map<string, Protocol.CSS.CSSStyleSheetHeader>();
  const stop = cdp.on('CSS.styleSheetAdded', ({ header }) => sheets.set(header.styleSheetId, header));
  try {
    const { objectId = '' } = await document.callWithNodes('elementOf', [{ value: id }], deadline);
    await Promise.all([
      cdp.send('DOM.getDocument', { depth: 0 }, deadline),
      cdp.send('CSS.enable', undefined, deadline),
    ]);
    const node = await cdp.send('DOM.requestNode', { objectId }, deadline);
    const [{ computedStyle }, { inlineStyle, matchedCSSRules = [] }] = await Promise.all([
      cdp.send('CSS.getComputedStyleForNode', node, deadline),
      cdp.send('CSS.getMatchedStylesForNode', node, deadline),
    ]);
    const ownRules = matchedCSSRules.filter(({ rule }) => rule.origin === 'regular').reverse();
    const rules = [
      ...(inlineStyle ? [{ selector: 'style attribute', style: inlineStyle, place: '' }] : []),
      ...ownRules.map(({ rule: { selectorList, style, styleSheetId = '', media = [] } }) => {
        const sheet = sheets.get(styleSheetId);
        const place = sheet?.sourceURL
          ? ` at ${clip(tab.shown(sheet.sourceURL), 120)}:${sheet.startLine + (style.range?.startLine ?? 0) + 1}`
          : '';
        return { selector: [...media.map(({ text }) => `@media ${text}`), selectorList.text].join(' '), style, place };
      }),
    ];
    const isWanted = (name: string): boolean =>
      !filter || filter.split(/[\s,]+/).some((word) => word && fitsFilter(name, word));
    const set = new Set(rules.flatMap(({ style }) => style.cssProperties.map(({ name }) => name)));
    const computed = computedStyle.filter(({ name }) =>
      filter ? isWanted(name) : USUAL_PROPERTIES.has(name) || set.has(name),
    );
    const pairs = computed.map(({ name, value }) => `${name}: ${value}`);
    const matched = rules.flatMap(({ selector, style, place }) => {
      const declarations = declarationsOf(style).filter(({ name }) => isWanted(name));
      const body = declarations.map(
        ({ name, value, parsedOk }) => `${name}: ${value}${parsedOk === false ? ' (invalid)' : ''}`,
      );
      return body.length ? [`matched${place}: ${selector} { ${body.join('; ')} }`] : [];
    });
    const inSixes = Array.from(
      { length: Math.ceil(pairs.length / 6) },
      (_, line) => `computed ${pairs.slice(line * 6, line * 6 + 6).join('; ')}`,
    );
    return [...inSixes, ...matched];
  } finally {
    stop();
    // While the DOM and CSS domains are on, the browser reports every change to the page's nodes and styles.
    cdp.post('CSS.disable');
    cdp.post('DOM.disable');
    document.releaseHandles();
  }
}
