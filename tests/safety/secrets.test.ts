import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprintOf } from '../../src/core/fingerprint.js';
import { oneLine } from '../../src/core/text.js';
import { maskSensitiveQuery, Secrets } from '../../src/safety/secrets.js';

const holding = (value: string, domains = ['bank.test']) => new Secrets([{ name: 'PW', value, domains }]);
const failsWith = (code: string) => expect.objectContaining({ code });

describe('typing', () => {
  test('fills a placeholder on the secret’s own domains', () => {
    expect(holding('a$&b').expand('<{{ secret:pw }}>', 'https://login.bank.test/')).toBe('<a$&b>');
    expect([holding('x').hasPlaceholder('{{secret:PW}}'), holding('x').hasPlaceholder('{{PW}}')]).toEqual([
      true,
      false,
    ]);
  });

  test.each(['https://bank.test.other.test/', 'https://bank.test@other.test/', 'about:blank', 'data:,bank.test', ''])(
    'is refused in a frame at %j',
    (url) => expect(() => holding('hunter22').expand('{{secret:PW}}', url)).toThrow(failsWith('blocked_by_policy')),
  );

  test('is refused with no domains, and for an unknown name', () => {
    expect(() => holding('x', []).expand('{{secret:PW}}', 'https://bank.test')).toThrow(failsWith('blocked_by_policy'));
    expect(() => holding('x').expand('{{secret:OTHER}}', 'https://bank.test')).toThrow(failsWith('invalid_request'));
  });
});

describe('redaction', () => {
  const ECHOES: Record<string, (value: string) => string> = {
    plain: (value) => value,
    component: encodeURIComponent,
    uri: encodeURI,
    form: (value) => new URLSearchParams({ v: value }).toString().slice(2),
    twice: (value) => encodeURIComponent(encodeURIComponent(value)),
    lowerHex: (value) => encodeURIComponent(value).replace(/%../g, (byte) => byte.toLowerCase()),
    json: (value) => JSON.stringify(value).slice(1, -1),
    html: (value) => value.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/"/g, '&quot;').replace(/'/g, '&#39;'),
    collapsed: oneLine,
  };

  test.each(Object.entries(ECHOES))('finds a %s echo of any value', (_, echo) => {
    const middle = fc.string({
      unit: fc.constantFrom(...'aZ09 \t\n%+&<>"\'\\/.*$(é密😀'),
      minLength: 4,
      maxLength: 24,
    });
    const property = fc.property(middle, (text) => {
      const value = `k${text}q`;
      expect(holding(value).redact(`before=${echo(value)};after`)).toBe('before={{secret:PW}};after');
    });
    fc.assert(property, { seed: 6, numRuns: 150 });
  });

  test('a long key is masked whole', () => {
    const key = Array.from({ length: 500 }, (_, index) => `line${index}`).join('\n');
    expect(holding(key).redact(`(${key})`)).toBe('({{secret:PW}})');
  });

  test('a short secret is masked only where it stands alone', () => {
    expect(holding('12').redact('e12 1234 pin=12 pin%3D12 密码12')).toBe(
      'e12 1234 pin={{secret:PW}} pin%3D{{secret:PW}} 密码{{secret:PW}}',
    );
    expect(holding(' ').redact('a b')).toBe('a b');
  });

  test('overlapping secrets leave no part showing, and a second pass changes nothing', () => {
    const secrets = holding('secret');
    secrets.remember('cret-tail');
    expect(secrets.redact(secrets.redact('a secret-tail b'))).toBe('a {{secret:PW}} b');
  });

  test('remembered text is masked in another case or grouping', () => {
    const secrets = new Secrets([]);
    secrets.remember('4242424242424242');
    secrets.remember('plum-orchard-42');
    expect(secrets.redact('4242 4242 4242 4242, PLUM-ORCHARD-42')).toBe('•••, •••');
  });

  test('only the newest values are remembered', () => {
    const secrets = new Secrets([]);
    for (let count = 0; count < 1000; count++) secrets.remember(`value-${count}-end`);
    expect(secrets.redact('value-0-end value-999-end')).toBe('value-0-end •••');
  });

  test('reaches every string of plain data, and copies nothing while nothing is secret', () => {
    const data = { rows: [{ name: 'hunter22', count: 3, none: null }], missing: undefined };
    expect(holding('hunter22').redactDeep(data)).toEqual({ rows: [{ name: '{{secret:PW}}', count: 3, none: null }] });
    expect(new Secrets([]).redactDeep(data)).toBe(data);
  });
});

test.each([
  ['https://me:p@ss@a.test/x@y', 'https://•••@a.test/x@y'],
  ['https://a.test/?user=me&password=x?y&page=2', 'https://a.test/?user=me&password=•••&page=2'],
  ['https://a.test/#access_token=abc&state=1', 'https://a.test/#access_token=•••&state=1'],
  ['https://a.test/?user%5Bpass%5D=x&apiKey=y', 'https://a.test/?user%5Bpass%5D=•••&apiKey=•••'],
  ['https://a.test/?next=/in?token=x', 'https://a.test/?next=/in?token=•••'],
  ['https://a.test/?passengers=3&shipping=1&author=me', 'https://a.test/?passengers=3&shipping=1&author=me'],
])('%s is shown as %s', (url, shown) => expect(maskSensitiveQuery(url)).toBe(shown));

test('what a cut leaves of a secret is masked', () => {
  const secrets = new Secrets([{ name: 'KEY', value: 'plum tart/91-ribbon', domains: [] }]);
  expect(secrets.redact('is plum ta… and …91-ribbon, or plum%20tart%2F…')).toBe(
    'is {{secret:KEY}}… and …{{secret:KEY}}, or {{secret:KEY}}…',
  );
  expect(secrets.redact('a plum pie… and a …red ribbon')).toBe('a plum pie… and a …red ribbon');
});

test('a value known only by its fingerprint is masked, in its own tab alone', () => {
  const around = fc.stringMatching(/^[ .,é]{0,30}$/);
  fc.assert(
    fc.property(fc.stringMatching(/^[a-z\d%#]{6,40}$/), around, around, (value, before, after) => {
      const shared = new Secrets([]);
      const own = shared.forTab();
      own.recognise([fingerprintOf(value)]);
      expect(own.redact(before + value + after)).toBe(`${before}•••${after}`);
      expect(shared.redact(value)).toBe(value);
    }),
    { seed: 6 },
  );
});

test('a stock password does not blank out the word', () => {
  const secrets = new Secrets([]);
  secrets.remember('admin');
  expect(secrets.redact('Open /admin/')).toBe('Open /admin/');
});

describe('a reshaped secret', () => {
  test('is masked however a field regroups it', () => {
    const code = fc.stringMatching(/^[A-F0-9]{7,30}$/).map((text) => `${text}7`);
    const grouped = (text: string, size: number, joint: string) =>
      text.match(new RegExp(`.{1,${size}}`, 'g'))?.join(joint) ?? '';
    const joint = fc.constantFrom('', ' ', '-', '.', ' / ', '%20', '+');
    const property = fc.property(code, fc.integer({ min: 1, max: 5 }), joint, (text, size, shownJoint) => {
      const shown = grouped(text.toLowerCase(), size, shownJoint);
      expect(holding(grouped(text, 4, '-')).redact(`is ${shown}!`)).toBe('is {{secret:PW}}!');
    });
    fc.assert(property, { seed: 16 });
  });

  test.each([
    ['café-93', 'caf%E9-93'],
    ['5€ a day', '5%80+a+day'],
    ['пароль1', '%EF%E0%F0%EE%EB%FC1'],
    ['秘密-key', '%94%E9%96%A7-key'],
    ['秘密-key', '%26%2331192%3B%26%2323494%3B-key'],
  ])('%s is masked as a form in a legacy encoding sends it', (value, sent) => {
    expect(holding(value).redact(`/in?x=${sent}&town=K%F6ln`)).toBe('/in?x={{secret:PW}}&town=K%F6ln');
  });
});
