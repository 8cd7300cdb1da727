import { expect, test } from 'vitest';
import { isWrite } from '../../src/ops/inspect/writes.js';

const REQUEST = { method: 'POST', url: 'http://shop.test/orders', type: 'Fetch', body: '', hasAuthorization: false };
const CAUSE = { pageUrl: 'http://shop.test/new', label: 'Save', isPassive: false, typed: ['Ada King'] };

test.each([
  ['a POST to the site', {}, {}, true],
  ['a POST to its API host', { url: 'http://api.shop.test/orders' }, {}, true],
  ['a GET', { method: 'GET' }, {}, false],
  ['a beacon', { type: 'Ping' }, {}, false],
  ['the site’s own analytics', { url: 'http://shop.test/analytics/events' }, {}, false],
  ['a button that is about tracking', { url: 'http://shop.test/track' }, { label: 'Track parcel' }, true],
  ['a POST to another site', { url: 'http://other.test/e' }, {}, false],
  ['one that carries what was typed', { url: 'http://other.test/f', body: 'name=Ada+King' }, {}, true],
  ['one that is signed in', { url: 'http://other.test/f', hasAuthorization: true }, {}, true],
  ['a GraphQL query', { body: '{"query":"query Orders { id }"}' }, {}, false],
  ['a GraphQL mutation', { body: '{"query":"mutation { pay }"}' }, {}, true],
  ['a search as one types', {}, { isPassive: true }, false],
  ['a save as one types', { method: 'PATCH' }, { isPassive: true }, true],
])('%s', (_, request, cause, expected) => {
  expect(isWrite({ ...REQUEST, ...request }, { ...CAUSE, ...cause })).toBe(expected);
});
