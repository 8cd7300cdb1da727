import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DomainPolicy, hostMatches, registrableDomain, toUrl } from '../../src/safety/domains.js';
import { coversUrl } from '../../src/safety/hosts.js';

const SEEDED = { seed: 6, numRuns: 300 };
const domainPolicy = (allow: string[] = [], deny: string[] = [], allowFileUrls = false) =>
  new DomainPolicy({ allow, deny, allowFileUrls });
const allows = (rules: DomainPolicy, url: string) => rules.refusalOf(url) === undefined;

// Few labels, so that generated hosts and lists often overlap.
const host = fc
  .array(fc.constantFrom('a', 'b', 'ab', 'bücher'), { minLength: 1, maxLength: 3 })
  .map((labels) => `${labels.join('.')}.test`);
const list = fc.array(host, { maxLength: 3 });

describe('the envelope', () => {
  test.each([
    'https://shop.test/',
    'http://www.shop.test:8080/a?b#c',
    'HTTPS://SHOP.TEST./',
    'wss://shop.test/socket',
    'https://other.test@shop.test/',
    'blob:https://shop.test/5e1f',
    'about:blank',
    'about:srcdoc',
    'data:text/html,hi',
  ])('allows %s', (url) => expect(domainPolicy(['shop.test']).refusalOf(url)).toBeUndefined());

  test.each([
    'https://notshop.test/',
    'https://shop.test.other.test/',
    'https://shop.test@other.test/',
    'https://other.test\\@shop.test/',
    'https://other.test/#@shop.test',
    'https://other.test/?next=https://shop.test',
    'https://shοp.test/',
    'blob:https://other.test/5e1f',
  ])('refuses %s', (url) =>
    expect(domainPolicy(['shop.test']).refusalOf(url)).toMatch(/is not on JEVMCP_ALLOW_DOMAINS/),
  );

  test.each(['2130706433', '0x7f.1', '127.1', '0177.0.0.1', '[::ffff:127.0.0.1]', '127.0.0.1.', '１２７。0。0。1'])(
    'reads %s as 127.0.0.1',
    (spelling) =>
      expect(domainPolicy([], ['127.0.0.1']).refusalOf(`http://${spelling}/`)).toMatch(/JEVMCP_DENY_DOMAINS/),
  );

  test.each([
    'file:///tmp/a.html',
    'chrome://settings',
    'about:version',
    ' JavaScript:void 0',
    'java\nscript:void 0',
    'view-source:https://shop.test/',
    'filesystem:https://shop.test/temporary/a',
    'http://',
    'shop.test',
  ])('refuses %j even with no lists', (url) => {
    expect(() => domainPolicy().assertAllowed(url)).toThrow(expect.objectContaining({ code: 'blocked_by_policy' }));
  });

  test('the switch opens local files, and nothing else', () => {
    const rules = domainPolicy(['shop.test'], [], true);
    const urls = ['file:///tmp/a.html', 'file://other.test/share/a.html', 'chrome://settings'];
    expect(urls.map((url) => allows(rules, url))).toEqual([true, false, false]);
  });

  test.each(['*.shop.test', '.shop.test', ' Shop.Test. ', 'https://shop.test/basket', '*://*.shop.test/*'])(
    'reads the entry %j as shop.test',
    (entry) => {
      const urls = ['http://shop.test', 'http://a.shop.test', 'http://ashop.test'];
      expect(urls.map((url) => allows(domainPolicy([entry]), url))).toEqual([true, true, false]);
    },
  );

  test('an entry with a port covers only that port', () => {
    const rules = domainPolicy(['localhost:3000', 'shop.test:443', '[::1]:80']);
    expect(['http://localhost:3000', 'https://shop.test', 'http://[::1]'].every((url) => allows(rules, url))).toBe(
      true,
    );
    expect(['http://localhost:3001', 'http://shop.test', 'http://[::1]:81'].some((url) => allows(rules, url))).toBe(
      false,
    );
  });

  test.each(['', 'shop.*', 'a b', 'me@shop.test', 'shop.test,other.test'])('rejects the entry %j', (entry) => {
    expect(() => domainPolicy().narrow([entry])).toThrow(expect.objectContaining({ code: 'invalid_request' }));
  });

  test('knows whether it has lists', () => {
    const cases = [
      domainPolicy(),
      domainPolicy().narrow([]),
      domainPolicy().narrow(['a.test']),
      domainPolicy([], ['a.test']),
    ];
    expect(cases.map((rules) => rules.hasLists)).toEqual([false, false, true, true]);
  });

  test('deny wins, whatever is allowed', () => {
    const property = fc.property(list, host, (allow, denied) => {
      expect(allows(domainPolicy([...allow, denied], [denied]).narrow([denied]), `https://x.${denied}/`)).toBe(false);
    });
    fc.assert(property, SEEDED);
  });

  test('narrowing allows exactly what both sides allow', () => {
    const property = fc.property(list, list, list, host, (allow, deny, narrower, name) => {
      const url = `https://${name}/`;
      const both = allows(domainPolicy(allow, deny), url) && allows(domainPolicy(narrower), url);
      expect(allows(domainPolicy(allow, deny).narrow(narrower), url)).toBe(both);
    });
    fc.assert(property, SEEDED);
  });

  test('nothing before or after the host gets a URL onto the list', () => {
    const noise = fc.array(fc.constantFrom('@', '\\', '/', '#', '?', '.', ':', '%2e', '\t', 'shop.test', 'x'));
    const property = fc.property(noise, noise, (before, after) => {
      const url = `https://${before.join('')}other.test${after.join('')}`;
      if (allows(domainPolicy(['shop.test']), url)) expect(new URL(url).hostname).toMatch(/(^|\.)shop\.test\.*$/);
    });
    fc.assert(property, { ...SEEDED, numRuns: 3000 });
  });
});

test.each([
  ['https://a.b.example.co.uk/x', 'example.co.uk'],
  ['https://me.github.io/', 'me.github.io'],
  ['https://www.example.com./', 'example.com'],
  ['http://127.0.0.1:4100/', '127.0.0.1'],
  ['http://[::1]/', '[::1]'],
  ['http://localhost:3000/', 'localhost'],
  ['blob:https://www.shop.test/1', 'shop.test'],
  ['about:blank', ''],
])('the registrable domain of %s is %j', (url, domain) => expect(registrableDomain(url)).toBe(domain));

test('a host matches an entry in either spelling of its script', () => {
  expect(hostMatches('www.xn--bcher-kva.test', 'bücher.test')).toBe(true);
  expect(hostMatches('[::1]', '::1')).toBe(true);
  expect(hostMatches('test', 'shop.test')).toBe(false);
});

describe('an address as people type it', () => {
  test.each([
    ['example.com/x', 'https://example.com/x'],
    [' www.example.com?q=a b ', 'https://www.example.com/?q=a%20b'],
    ['example.com/@me', 'https://example.com/@me'],
    ['//example.com', 'https://example.com/'],
    ['example.com:443', 'https://example.com/'],
    ['localhost:3000', 'http://localhost:3000/'],
    ['localhost', 'http://localhost/'],
    ['127.0.0.1:4100/a', 'http://127.0.0.1:4100/a'],
    ['[::1]:8080', 'http://[::1]:8080/'],
    ['wiki:8080/home', 'http://wiki:8080/home'],
    ['例え.jp', 'https://xn--r8jz45g.jp/'],
    ['about:blank', 'about:blank'],
  ])('%j is %s', (typed, url) => expect(toUrl(typed)).toBe(url));

  test.each(['', 'flights', 'cheap flights to zurich.', '/basket', './a.html', '42', 'me@example.com', 'http://'])(
    '%j is refused',
    (typed) => expect(() => toUrl(typed)).toThrow(expect.objectContaining({ code: 'invalid_request' })),
  );
});

test('the rulings for sockets agree with the judge of requests', () => {
  const hosts = ['a.test', 'x.a.test', 'y.x.a.test', 'b.test', '127.0.0.1'];
  const list = fc.array(fc.constantFrom('*', ...hosts.flatMap((host) => [host, `${host}:80`, `${host}:81`])), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(list, list, list, (allow, deny, narrower) => {
      const domainPolicy = new DomainPolicy({ allow, deny, allowFileUrls: false }).narrow(narrower);
      for (const url of hosts.flatMap((host) => [`ws://${host}/`, `ws://${host}:81/`, `wss://${host}/`])) {
        const ruling = domainPolicy.rulings.find(({ entry }) => coversUrl(entry, new URL(url)));
        expect(ruling.isAllowed).toBe(domainPolicy.refusalOf(url) === undefined);
      }
    }),
    { seed: 6 },
  );
});
