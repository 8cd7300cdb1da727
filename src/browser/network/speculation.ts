// The browser fetches what speculation rules name without asking the request guard. A browser that we launch has
// preloading switched off; a person's own browser has not, so the rules are kept from taking effect.
import type { Protocol } from 'devtools-protocol';

/** Mutations are reported before the browser acts on new rules, and moving a script withdraws its rules for good. */
const SOURCE = `new MutationObserver(() => {
  for (const script of document.querySelectorAll('script[type*="speculationrules" i]')) {
    script.type = 'text/plain';
    script.parentNode.insertBefore(script, script.nextSibling);
  }
}).observe(document, { childList: true, subtree: true });`;

export const DISARM_SPECULATION: Protocol.Page.AddScriptToEvaluateOnNewDocumentRequest = {
  source: SOURCE,
  worldName: 'jev-cdp-mcp-guard',
  runImmediately: true,
};

/** Rules that a header points to can be told from other requests only by the type of the response. */
export const RULE_SET_RESPONSES: Protocol.Fetch.RequestPattern = { resourceType: 'Other', requestStage: 'Response' };

export function isSpeculationRuleSet(responseHeaders: Protocol.Fetch.HeaderEntry[] = []): boolean {
  return responseHeaders.some(({ name, value }) => /^content-type$/i.test(name) && /speculationrules/i.test(value));
}
