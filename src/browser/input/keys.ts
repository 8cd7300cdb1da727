// The keys of a US keyboard, and the reading of chords such as `Meta+Shift+Z`.
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text?: string;
  needsShift?: boolean;
}

export interface Chord {
  modifiers: Modifier[];
  key: Key;
}

export const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 } as const;
export type Modifier = keyof typeof MODIFIER_BITS;

const MODIFIER_NAMES: Record<string, Modifier | 'primary'> = {
  alt: 'Alt',
  option: 'Alt',
  ctrl: 'Control',
  control: 'Control',
  meta: 'Meta',
  cmd: 'Meta',
  command: 'Meta',
  super: 'Meta',
  win: 'Meta',
  shift: 'Shift',
  mod: 'primary',
  controlormeta: 'primary',
  cmdorctrl: 'primary',
};

const NAMED_KEYS: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const KEY_ALIASES: Record<string, string> = {
  return: 'Enter',
  numpadenter: 'Enter',
  esc: 'Escape',
  del: 'Delete',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  pgup: 'PageUp',
  pgdn: 'PageDown',
  space: ' ',
  spacebar: ' ',
  plus: '+',
  minus: '-',
  '\n': 'Enter',
  '\r': 'Enter',
  '\t': 'Tab',
};

/** Each key's plain and shifted character, its code and its key code. */
const PUNCTUATION: [string, string, number][] = [
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];
const DIGITS = [...')!@#$%^&*('].map((shifted, digit): [string, string, number] => [
  `${digit}${shifted}`,
  `Digit${digit}`,
  48 + digit,
]);
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter): [string, string, number] => [
  letter.toLowerCase() + letter,
  `Key${letter}`,
  letter.charCodeAt(0),
]);
const PRINTING_KEYS = [...LETTERS, ...DIGITS, ...PUNCTUATION, ['  ', 'Space', 32] as const];

/** The key that types the character, if the keyboard has one. */
export function keyForCharacter(character: string): Key | undefined {
  const entry =
    character.length === 1 ? PRINTING_KEYS.find(([characters]) => characters.includes(character)) : undefined;
  if (!entry) return undefined;
  const [characters, code, keyCode] = entry;
  return { key: character, code, keyCode, text: character, needsShift: characters[0] !== character };
}

export function namedKey(name: string): Key {
  const code = name in MODIFIER_BITS ? `${name}Left` : name;
  return { key: name, code, keyCode: NAMED_KEYS[name] ?? 0, text: name === 'Enter' ? '\r' : undefined };
}

export function parseModifier(word: string, isMac: boolean): Modifier {
  const name = word.trim().toLowerCase();
  const modifier = Object.hasOwn(MODIFIER_NAMES, name) ? MODIFIER_NAMES[name] : undefined;
  if (modifier) return modifier === 'primary' ? (isMac ? 'Meta' : 'Control') : modifier;
  throw new Failure(
    'invalid_request',
    `${quote(word)} is not a modifier key`,
    'Use Alt, Control, Meta, Shift, or Mod for the platform’s own',
  );
}

function parseKey(word: string, modifiers: Modifier[], isMac: boolean): Key {
  const lower = word.toLowerCase().replace(/(?<=\w)[ _](?=\w)/g, '');
  const name = Object.hasOwn(KEY_ALIASES, lower) ? (KEY_ALIASES[lower] ?? word) : word;
  const named = Object.keys(NAMED_KEYS).find(
    (known) => known.toLowerCase() === (name === word ? lower : name.toLowerCase()),
  );
  if (named) return namedKey(named);
  if (Object.hasOwn(MODIFIER_NAMES, lower)) return namedKey(parseModifier(word, isMac));
  const [characters] =
    PRINTING_KEYS.find(([pair, code]) => code.toLowerCase() === lower || (name.length === 1 && pair.includes(name))) ??
    [];
  if (characters) {
    // In `Control+A` the capital only names the key.
    const asWritten = name.length === 1 && !(modifiers.length && /[A-Z]/.test(name)) ? name : characters[0];
    return keyForCharacter((modifiers.includes('Shift') ? characters[1] : asWritten) ?? name) as Key;
  }
  if ([...new Intl.Segmenter().segment(name)].length === 1) return { key: name, code: '', keyCode: 0, text: name };
  throw new Failure(
    'invalid_request',
    `${quote(word)} is not a key`,
    'Name one such as Enter, Escape, ArrowDown or Control+A; to enter text, use the type op',
  );
}

export function parseChord(text: string, isMac: boolean): Chord {
  const modifiers: Modifier[] = [];
  let rest = text.length > 1 ? text.trim() : text;
  for (let lead = /^([a-z]+) ?[+-] ?(?=.)/is.exec(rest); lead; lead = /^([a-z]+) ?[+-] ?(?=.)/is.exec(rest)) {
    modifiers.push(parseModifier(lead[1] ?? '', isMac));
    rest = rest.slice(lead[0].length);
  }
  return { modifiers, key: parseKey(rest, modifiers, isMac) };
}

const EDITING_SHORTCUTS: Record<string, string> = {
  KeyA: 'selectAll',
  KeyC: 'copy',
  KeyX: 'cut',
  KeyV: 'paste',
  KeyZ: 'undo',
  KeyY: 'redo',
};
const MAC_MOVES: Record<string, string> = {
  'Meta+ArrowLeft': 'moveToBeginningOfLine',
  'Meta+ArrowRight': 'moveToEndOfLine',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
  'Meta+Backspace': 'deleteToBeginningOfLine',
  'Alt+Backspace': 'deleteWordBackward',
};

/** On macOS the system, not the page, turns a shortcut into an edit. Either modifier is honoured on every system. */
export function editingCommand({ modifiers, key }: Chord, isMac: boolean): string | undefined {
  const isShifted = modifiers.includes('Shift');
  const held = modifiers.filter((modifier) => modifier !== 'Shift').join('+');
  const shortcut = held === 'Meta' || held === 'Control' ? EDITING_SHORTCUTS[key.code] : undefined;
  if (shortcut) return isShifted ? (shortcut === 'undo' ? 'redo' : undefined) : shortcut;
  const move = isMac ? MAC_MOVES[`${held}+${key.code}`] : undefined;
  return isShifted && move?.startsWith('move') ? `${move}AndModifySelection` : move;
}
