import fc from 'fast-check';
import { expect, it } from 'vitest';
import { spansOf } from '../../src/policy/spans.js';

/** The options that fit one question on Ollama. */
const FEW = 25;

it.each([
  ['Change the author of Dune to Ursula K. Le Guin', 'Ursula K. Le Guin'],
  ['Add a book by J. R. R. Tolkien, and save it', 'J. R. R. Tolkien'],
  ['Book a room in St. Gallen for Friday', 'St. Gallen'],
  ['The company is Acme, Inc.', 'Acme, Inc.'],
  ['Invoice Acme, Inc. for the chairs', 'Acme, Inc.'],
  ['Send it to Dr. Martin Luther King Jr. today', 'Dr. Martin Luther King Jr.'],
  ['We moved to Washington, D.C. last week', 'Washington, D.C.'],
  ['Call it Plan B.', 'Plan B'],
  ['Call it Plan B. Then save it', 'Plan B'],
  ['My number is (555) 010-2030.', '(555) 010-2030'],
  ['Ring me on +44 (0)20 7946 0958, please', '+44 (0)20 7946 0958'],
  ['Rename it to Budget (final)', 'Budget (final)'],
  ['Invite Ada (ada@example.com) to the team', 'ada@example.com'],
  ['Setze den Termin auf den 3. Dezember 2026', '3. Dezember 2026'],
  ['It is due on Dec. 3, 2026 at 5 p.m.', 'Dec. 3, 2026'],
  ['Make the quantity 3. Save it', '3'],
  ['Change the price of Dune to $12.99', '12.99'],
  ['Change the price of Dune to $12.99', '$12.99'],
  ['Der Preis ist 1.299,50€', '1.299,50'],
  ['Give a discount of 15%.', '15'],
  ['It weighs 20kg', '20'],
  ['Link it to ticket #4107', '4107'],
  ['Assign it to @ada', 'ada'],
  ['Find Ada’s orders', 'Ada'],
  ['We are open 9:00-17:30', '17:30'],
  ['Give it the title Who Goes There?', 'Who Goes There?'],
  ['Add the film Gone with the Wind to my list', 'Gone with the Wind'],
  ['Name the file Report v1.2.pdf', 'Report v1.2.pdf'],
  ['Post this: The "best" day, by far.', 'The "best" day, by far.'],
  [
    'Leave the comment We will look into this next week when Bob is back and close the issue',
    'We will look into this next week when Bob is back',
  ],
  ['Reply Thanks, Bob. That works.', 'Thanks, Bob. That works.'],
])('offers early in "%s" the text %s', (goal, text) => {
  expect(spansOf(goal).slice(0, FEW)).toContain(text);
});

it.each([
  ['Change the author to Ursula K. Le Guin', 'Ursula K'],
  ['Book a room in St. Gallen', 'St'],
  ['My number is (555) 010-2030', '555) 010-2030'],
  ['Search for red shoes.', 'Search for red shoes'],
  ['Search for "red shoes" now', 'red'],
])('never offers in "%s" the text %s', (goal, text) => {
  expect(spansOf(goal)).not.toContain(text);
});

it('offers only exact parts of any goal, each once', () => {
  const piece = fc.oneof(
    fc.constantFrom(...'St. K. (a) ( ) , . : " $5 and to 東京 {{x}} \n ?'.split(' ')),
    fc.string(),
  );
  const goals = fc.array(piece, { maxLength: 15 }).map((pieces) => pieces.join(' '));
  const property = fc.property(goals, (goal) => {
    const spans = spansOf(goal);
    expect(spans.filter((span) => !span.trim() || !goal.includes(span))).toEqual([]);
    expect(new Set(spans).size).toBe(spans.length);
  });
  fc.assert(property, { seed: 21, numRuns: 200 });
});

it('offers any name whole, whatever its dots and commas', () => {
  const word = fc.constantFrom('Ursula', 'K.', 'St.', 'Acme,', 'van', 'Jr.', '(UK)', '3.', '&', 'O’Neil', 'U.S.');
  const names = fc.array(word, { maxLength: 5 }).map((words) => ['Le', ...words, 'Guin'].join(' '));
  const property = fc.property(names, fc.constantFrom('', '.', ', and save it', ' for me'), (name, end) => {
    expect(spansOf(`Change the owner to ${name}${end}`)).toContain(name);
  });
  fc.assert(property, { seed: 21, numRuns: 200 });
});

it('does not cut an address at the "=" of its query', () => {
  const spans = spansOf('Send them toward https://example.test/deals?from=summer instead');
  expect(spans.filter((span) => /^http\S+$/.test(span))).toEqual(['https://example.test/deals?from=summer']);
});
