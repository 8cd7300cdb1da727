import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import {
  type Chord,
  editingCommand,
  type Key,
  keyForCharacter,
  MODIFIER_BITS,
  type Modifier,
  namedKey,
  parseChord,
} from './keys.js';
import type { Interruptible } from './mouse.js';

const INPUT_METHOD_KEY: Key = { key: 'Unidentified', code: '', keyCode: 229 };

export function modifierBits(modifiers: readonly Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

/** Trusted key input, to whatever has the focus. */
export class Keyboard {
  constructor(
    private readonly cdp: CdpSession,
    private readonly interruptible: Interruptible,
    readonly isMac: boolean,
  ) {}

  async press(chord: Chord | string, deadline: Deadline): Promise<void> {
    const { modifiers, key } = typeof chord === 'string' ? parseChord(chord, this.isMac) : chord;
    const event = (
      type: 'keyDown' | 'rawKeyDown' | 'keyUp',
      { key: name, code, keyCode }: Key,
      held: Modifier[],
    ): Protocol.Input.DispatchKeyEventRequest => ({
      type,
      key: name,
      code,
      windowsVirtualKeyCode: keyCode,
      modifiers: modifierBits(held),
    });
    const held: Modifier[] = key.needsShift ? [...modifiers, 'Shift'] : modifiers;
    const text = modifiers.every((modifier) => modifier === 'Shift') ? key.text : undefined;
    const command = editingCommand({ modifiers, key }, this.isMac);
    const events = [
      ...modifiers.map((modifier, index) => event('rawKeyDown', namedKey(modifier), modifiers.slice(0, index + 1))),
      {
        ...event(text ? 'keyDown' : 'rawKeyDown', key, held),
        text,
        unmodifiedText: text,
        commands: command ? [command] : undefined,
      },
      event('keyUp', key, held),
      ...modifiers.map((modifier, index) => event('keyUp', namedKey(modifier), modifiers.slice(0, index))).reverse(),
    ];
    await this.interruptible(
      Promise.all(events.map((each) => this.cdp.send('Input.dispatchKeyEvent', each, deadline))),
    );
  }

  /** One edit, as an input method makes it: any length, any script. */
  async insert(text: string, deadline: Deadline): Promise<void> {
    await this.interruptible(this.cdp.send('Input.insertText', { text }, deadline));
  }

  /** One edit between a key's press and release, as a phone's keyboard makes it, for pages that listen for keys. */
  async compose(text: string, deadline: Deadline): Promise<void> {
    const send = (type: 'rawKeyDown' | 'keyUp', { key, code, keyCode }: Key): Promise<unknown> =>
      this.cdp.send('Input.dispatchKeyEvent', { type, key, code, windowsVirtualKeyCode: keyCode }, deadline);
    await this.interruptible(
      Promise.all([
        send('rawKeyDown', INPUT_METHOD_KEY),
        this.insert(text, deadline),
        send('keyUp', keyForCharacter(text.slice(-1)) ?? INPUT_METHOD_KEY),
      ]),
    );
  }

  /** A line break or tab is inserted, never pressed: the key would submit the form or leave the field. */
  typeCharacter(character: string, deadline: Deadline): Promise<void> {
    const key = keyForCharacter(character);
    return key ? this.press({ modifiers: [], key }, deadline) : this.insert(character, deadline);
  }
}
