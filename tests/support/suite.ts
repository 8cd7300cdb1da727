// For tests of the `test` command.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { SaxesParser } from 'saxes';
import { onTestFinished } from 'vitest';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv } from '../../scripts/lib/product.mjs';

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: XmlElement[];
}

/** Throws on anything that is not well-formed XML. */
export function parseXml(text: string): XmlElement {
  const open: XmlElement[] = [{ name: '', attributes: {}, text: '', children: [] }];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name, attributes: { ...attributes }, text: '', children: [] };
    open.at(-1).children.push(element);
    open.push(element);
  });
  parser.on('text', (words) => {
    open.at(-1).text += words;
  });
  parser.on('closetag', () => open.pop());
  parser.write(text).close();
  return open[0].children[0];
}

export function junitCases(path: string): XmlElement[] {
  return parseXml(readFileSync(path, 'utf8')).children.flatMap(({ children }) => children);
}

/** Starts `jev-cdp-mcp test`, for a test that acts while it runs. */
export function startTests(args: string[], { cwd, stateDir, env = {} }) {
  const child = spawn(process.execPath, [CLI, 'test', ...args], { cwd, env: productEnv(stateDir, env) });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => {
      output += chunk;
    });
  const ended = once(child, 'close').then(([status]) => ({ status, output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  return { child, ended };
}
