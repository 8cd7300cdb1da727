import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findBrowser, usableProfileDir } from '../../src/app/chrome/find.js';
import { type Machine, programPlaces, userDataPlaces } from '../../src/app/chrome/places.js';
import { scratchFolder } from '../support/scratch.js';

const machine = (changes: Partial<Machine>): Machine => ({
  platform: 'linux',
  home: '/home/me',
  env: {},
  isWsl: false,
  ...changes,
});

test('on Windows, browsers are found with an empty environment', () => {
  const windows = machine({ platform: 'win32', home: 'C:\\Users\\me' });
  expect(programPlaces(windows)).toEqual(
    expect.arrayContaining([
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Users\\me\\AppData\\Local\\Google\\Chrome\\Application\\chrome.exe',
      'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
    ]),
  );
  expect(userDataPlaces(windows)[0]).toBe('C:\\Users\\me\\AppData\\Local\\Google\\Chrome\\User Data');
});

test('on macOS, both Applications folders are searched, and the everyday browser is not the first choice', () => {
  const places = programPlaces(machine({ platform: 'darwin', home: '/Users/me' }));
  expect(places.slice(0, 4).join()).toMatch(/^\/Applications\/Google Chrome for Testing\.app.*Chromium\.app/);
  expect(places.slice(4, 6)).toEqual([
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Users/me/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ]);
});

describe.skipIf(process.platform === 'win32')('on Linux', () => {
  test('Chrome is preferred, and a command is looked for on PATH', () => {
    const bin = scratchFolder({ 'brave-browser': '', 'google-chrome-stable': '' });
    const linux = machine({ env: { PATH: bin } });
    expect(findBrowser(undefined, linux).path).toBe(join(bin, 'google-chrome-stable'));
    expect(findBrowser('brave-browser', linux).path).toBe(join(bin, 'brave-browser'));
  });

  test('a wrong JEVMCP_CHROME is an error, not a reason to use another browser', () => {
    expect(() => findBrowser(scratchFolder())).toThrow(/JEVMCP_CHROME names .*not a program/);
  });

  test('with no browser, the places tried are listed', () => {
    const bare = machine({ platform: 'win32', env: { SystemDrive: 'Q:' } });
    expect(() => findBrowser(undefined, bare)).toThrow(/no Chrome.* found in .*Q:\\Program Files/);
  });

  test('a snap behind a launcher script gets a profile that it can write to', () => {
    const bin = scratchFolder({ 'chromium-browser': '#!/bin/sh\nexec /snap/bin/chromium "$@"\n' });
    const snap = findBrowser(join(bin, 'chromium-browser'));
    expect(usableProfileDir(snap, '/home/me/.state/p', '/home/me')).toMatch(/^\/home\/me\/snap\/chromium\/common\//);
    expect(usableProfileDir(snap, '/home/me/work/p', '/home/me')).toBe('/home/me/work/p');
  });

  test('so does a Flatpak', () => {
    const home = scratchFolder({ '.local/share/flatpak/exports/bin/com.brave.Browser': '' });
    const flatpak = findBrowser('com.brave.Browser', machine({ home }));
    expect(usableProfileDir(flatpak, join(home, 'p'), home)).toContain(join(home, '.var/app/com.brave.Browser/'));
  });

  test('WSL keeps to Linux programs, and explains how to attach to a Windows one', () => {
    const wsl = machine({ isWsl: true, env: { PATH: '/mnt/c/Tools:/usr/bin' } });
    expect(programPlaces(wsl).filter((place) => place.startsWith('/mnt/'))).toEqual([]);
    expect(() => findBrowser(join(scratchFolder({ 'chrome.exe': '' }), 'chrome.exe'), wsl)).toThrow(
      expect.objectContaining({ next: expect.stringMatching(/mirrored.*--user-data-dir.*JEVMCP_CDP_URL/) }),
    );
  });
});
