import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MacroStore } from '../../src/app/storage/macro-store.js';
import { parseMacro, writeMacro } from '../../src/macros/file/format.js';
import type { Macro } from '../../src/macros/file/macro.js';
import { fileNameOf, nameOfFile, parseName } from '../../src/macros/file/names.js';
import { scratchFolder } from '../support/scratch.js';

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/macros/${name}.json`, import.meta.url), 'utf8');
const read = (json: unknown) => parseMacro(typeof json === 'string' ? json : JSON.stringify(json), 'm', 'm.json');
const withStep = (step: unknown) => ({ version: 1, steps: [step] });
const clicking = (name: string, label: string): Macro => ({ ...read(withStep({ op: 'click', target: label })), name });

function newStore(files: Record<string, string> = {}) {
  const folder = scratchFolder(files);
  return new MacroStore(join(folder, 'state'), join(folder, 'old'));
}

describe('the format', () => {
  const source = fixture('version-1');

  it('writes back all that it read', () => {
    expect(JSON.parse(writeMacro(parseMacro(source, 'version-1', 'file')))).toEqual(JSON.parse(source));
  });

  it('keeps the fields of version 1 that its fixture has no use for', () => {
    const hints = { test_id: 'bin', placeholder: 'Find', alias: 'trash' };
    const steps = [
      { op: 'drag', target: { name: 'Card', context: 'Card Monday' }, to: { name: 'Done', in_dialog: true } },
      { op: 'click', target: { role: 'button', name: '', hints, match: 'ask' }, caused: { download: true } },
      { op: 'click', target: { name: '{{q}}', partial: true, beside: 'phrases' }, caused: { new_tab: 'followed' } },
      { op: 'keys', key: 'Enter', caused: { dialog: 'prompt', message: 'Why?' } },
      { op: 'tab', action: 'switch', tab: 'https://mail.example/' },
      { op: 'repeat', until: 'Unread', gone: true, judged: true, steps: [{ op: 'step', text: 'read the page' }] },
    ];
    expect(JSON.parse(writeMacro(read({ version: 1, steps }))).steps).toEqual(steps);
  });

  it('reads a file that was edited by hand as the same macro', () => {
    const reversed = JSON.stringify(JSON.parse(source), (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    const commented = source.replace('{', '{ // mine').replace(/\]\s*\}\s*$/, '],}');
    for (const edited of [`\ufeff${source}`, source.replaceAll('\n', '\r\n'), reversed, commented]) {
      expect(read(edited)).toEqual(read(source));
    }
  });

  it.each([
    ['{\n"version": 1,\n"steps": [', /m\.json .*not JSON .*line 3/],
    ['', /not JSON/],
    ['[]', /not a JSON object/],
    [{ version: 2, recipe: {} }, /m\.json .*version 2, and this release reads version 1/],
    [{ version: 'one', steps: [] }, /its version is/],
    [{ version: 1 }, /no "steps"/],
    [{ version: 1, steps: [] }, /steps: is empty/],
    [{ version: 1, steps: Array(2001).fill({ op: 'back' }) }, /2000/],
    [withStep({ op: 'fly' }), /step 1: there is no op "fly"/],
    [withStep({ op: 'click' }), /step 1 \(click\) needs/],
    [withStep({ op: 'click', target: { name: 'Add', contxt: ['Apron'] } }), /step 1 \(target\).*contxt/],
    [withStep({ op: 'click', target: 'Pay now', confirm: true }), /consent is given to a run/],
    [withStep({ op: 'click', ref: 'e4' }), /a ref does not outlive/],
    [{ ...withStep({ op: 'back' }), verify: [{ type: 'js', expr: '1' }] }, /check 1: .*cannot hold a script/],
    [withStep({ op: 'back', optional: true }), /has no target to tell by/],
    [withStep({ op: 'eval', js: '1' }), /cannot hold eval/],
    [withStep({ op: 'repeat', steps: [{ op: 'repeat', steps: [{ op: 'back' }] }] }), /step 1\.1 is a loop inside/],
  ])('names what is wrong with file %#', (json, message) => {
    expect(() => read(json)).toThrow(message);
  });

  it('answers any text with a macro or a message', () => {
    const isAnswered = (json: unknown) => {
      try {
        return read(json).steps.length > 0;
      } catch (error) {
        return /^the macro file m\.json cannot be used: (?!.*(?:undefined|not a function))/.test(
          (error as Error).message,
        );
      }
    };
    const step = fc.record(
      { op: fc.constantFrom('click', 'keys', 'repeat', 'step'), target: fc.jsonValue(), steps: fc.jsonValue() },
      { requiredKeys: ['op'] },
    );
    const file = fc.record({ version: fc.constant(1), steps: fc.array(step) }, { requiredKeys: ['steps'] });
    fc.assert(fc.property(fc.oneof(fc.jsonValue(), file), isAnswered), { seed: 5, numRuns: 300 });
  });
});

describe('names', () => {
  it('each have one file of their own, inside the folder', () => {
    const given = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 8 }), fc.stringMatching(/^[./\\%2EFa: ]{1,8}$/));
    const property = fc.property(given, (text) => {
      fc.pre(/[\p{L}\p{N}\p{P}]/u.test(text));
      const name = parseName(text);
      expect(dirname(join('/macros', fileNameOf(name)))).toBe(dirname(join('/macros', 'x')));
      expect(fileNameOf(name)).not.toMatch(/^\.|[\\/:*?"<>|]/);
      expect(nameOfFile(fileNameOf(name))).toBe(name);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it('avoid the devices of Windows, and are bounded', () => {
    expect(['con', 'NUL.x', 'console'].map(fileNameOf)).toEqual(['%63on.json', '%4EUL.x.json', 'console.json']);
    expect(() => parseName(' ')).toThrow(/no name/);
    expect(() => parseName('签'.repeat(67))).toThrow(/longer than 200 bytes/);
  });
});

describe('the store', () => {
  it('keeps names in other scripts, and names like paths, apart', async () => {
    const store = newStore();
    const names = ['签到', '打卡', 'вход', '../up', 'a/b', 'a_b'];
    for (const name of names) await store.save(clicking(name, name));
    for (const name of names) expect((await store.load(name)).macro).toMatchObject(clicking(name, name));
    expect(readdirSync(store.stateDir)).toEqual(['macros']);
  });

  it('ignores case and composition in a name, as some disks do', async () => {
    const store = newStore();
    await store.save(clicking('Café', 'One'));
    expect(basename((await store.load('CAFE\u0301')).path)).toBe('Café.json');
  });

  it('keeps the version before, privately, until the macro is deleted', async () => {
    const store = newStore();
    await store.save(clicking('m', 'One'));
    const { path, previous = '' } = await store.save(clicking('m', 'Two'));
    expect(readFileSync(previous, 'utf8')).toContain('"One"');
    if (process.platform !== 'win32') expect(statSync(path).mode & 0o077).toBe(0);
    expect((await store.list()).macros).toHaveLength(1);
    await store.delete('m');
    expect(readdirSync(store.folder)).toEqual([]);
  });

  it('leaves two whole versions after many writers at once', async () => {
    const store = newStore();
    const writers = Array.from({ length: 8 }, () => new MacroStore(store.stateDir, store.inheritedFolder));
    const saved = await Promise.all(writers.map((writer, at) => writer.save(clicking('m', `Writer ${at}`))));
    expect(saved.filter(({ previous }) => !previous)).toHaveLength(1);
    const [last, before] = readdirSync(store.folder).map((file) =>
      read(readFileSync(join(store.folder, file), 'utf8')),
    );
    expect(readdirSync(store.folder)).toEqual(['m.json', 'm.json.bak']);
    expect(last?.steps).not.toEqual(before?.steps);
  });

  it('does not heal over what someone else has saved meanwhile', async () => {
    const store = newStore();
    await store.save(clicking('m', 'One'));
    const loaded = await store.load('m');
    await store.save(clicking('m', 'Recorded again'));
    await expect(store.save(clicking('m', 'Healed'), loaded)).rejects.toThrow(/changed by someone else/);
    expect((await store.load('m')).source).toContain('Recorded again');
  });

  it('names a broken or newer file, leaves it untouched, and lists the others', async () => {
    const files = { 'state/macros/cut.json': '{"version": 1, "ste', 'state/macros/newer.json': '{"version": 7}' };
    const store = newStore(files);
    mkdirSync(join(store.folder, 'folder.json'));
    writeFileSync(join(store.folder, 'wide.json'), Buffer.from('\ufeff{}', 'utf16le'));
    await store.save(clicking('good', 'One'));
    const { macros, broken } = await store.list();
    expect(macros.map(({ macro }) => macro.name)).toEqual(['good']);
    expect(broken.map(({ message }) => /(\w+)\.json/.exec(message)?.[1])).toEqual(['cut', 'folder', 'newer', 'wide']);
    for (const [file, text] of Object.entries(files)) {
      await expect(store.save(clicking(basename(file, '.json'), 'One'))).rejects.toThrow(basename(file));
      expect(readFileSync(join(store.folder, basename(file)), 'utf8')).toBe(text);
    }
  });

  it('reads the predecessor’s folder by the names inside its files, and never writes there', async () => {
    const old = (name: string) => JSON.stringify({ ...JSON.parse(fixture('predecessor')), name });
    const store = newStore({ 'old/macro.json': old('签到'), 'old/my_job.json': old('my job') });
    expect((await store.load('签到')).macro.version).toBeUndefined();
    expect(await store.find('打卡')).toBeUndefined();
    await expect(store.delete('my job')).rejects.toThrow(/only read/);
    const inherited = await store.load('my job');
    await store.save(inherited.macro, inherited);
    expect((await store.load('my job')).macro).toMatchObject({ version: 1, steps: inherited.macro.steps });
    expect((await store.list()).macros.map(({ macro }) => macro.name)).toEqual(['my job', '签到']);
    expect(readFileSync(inherited.path, 'utf8')).toBe(old('my job'));
  });
});
