// The files that a run of tests writes: its reports, and the pictures and videos of its failures.
import { createHash } from 'node:crypto';
import { access, constants, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { SuiteResult } from '../../report/suite/model.js';
import { REPORT_MARK, renderSuiteReport } from '../../report/suite/page.js';
import { ensurePrivateDir } from '../storage/private-dir.js';
import { replaceFile } from '../storage/replace-file.js';
import { renderJUnit } from './junit.js';
import type { TestCase } from './test-case.js';

const FAILURE_FILE = /^failed-.*[\da-f]{8}\.(?:jpg|png|webm)$/;

/** Removes an earlier run's report, so that it is never taken for this run's. Any other file is left, and refused. */
async function makeRoom(path: string, mark: string, next: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
    const earlier = await readFile(path, 'utf8').catch((error) =>
      error.code === 'ENOENT' ? '' : Promise.reject(error),
    );
    if (earlier && !earlier.slice(0, 1_000).includes(mark)) throw new Error('it holds something other than a report');
    if (earlier) await rm(path);
  } catch (error) {
    throw new Failure('invalid_request', `${quote(path, 300)} cannot be written: ${messageOf(error)}`, next);
  }
}

async function addressesOf({ tests }: SuiteResult): Promise<Map<string, string>> {
  const addresses = new Map<string, string>();
  for (const { failure } of tests) {
    for (const path of [failure?.picture, failure?.difference]) {
      const base64 = path && (await readFile(path, 'base64').catch(() => undefined));
      if (path && base64) addresses.set(path, `data:image/${path.endsWith('.png') ? 'png' : 'jpeg'};base64,${base64}`);
    }
    if (failure?.video) addresses.set(failure.video, encodeURIComponent(basename(failure.video)));
  }
  return addresses;
}

export class Outputs {
  readonly #junit: string | undefined;
  readonly #report: string | undefined;

  constructor(
    private readonly stateDir: string,
    { junit, report }: { junit?: string; report?: string },
  ) {
    this.#junit = junit ? resolve(junit) : undefined;
    this.#report = report ? resolve(report, 'index.html') : undefined;
  }

  /** Throws `invalid_request` unless the reports can be written. */
  async prepare(): Promise<void> {
    if (this.#junit) await makeRoom(this.#junit, '<testsuite', 'Give --junit a new file, such as results.xml');
    if (!this.#report) return;
    await makeRoom(this.#report, REPORT_MARK, 'Give --report a folder of its own');
    const folder = dirname(this.#report);
    for (const name of await readdir(folder))
      if (FAILURE_FILE.test(name)) await rm(join(folder, name), { force: true });
  }

  /** Where a picture or video of the test's failure goes. A later run of the test gives the same path. */
  pathFor({ file, name }: Pick<TestCase, 'file' | 'name'>, ending: 'jpg' | 'png' | 'webm'): string {
    const folder = this.#report
      ? dirname(this.#report)
      : ensurePrivateDir(join(ensurePrivateDir(this.stateDir), 'shots'));
    const words = name.toLowerCase().match(/[a-z\d]+/g) ?? [];
    const hash = createHash('sha256')
      .update(`${resolve(file)}\n${name}`)
      .digest('hex');
    return join(folder, `failed-${words.join('-').slice(0, 40)}-${hash.slice(0, 8)}.${ending}`);
  }

  async write(suite: SuiteResult): Promise<SuiteResult> {
    const [junit, report] = [this.#junit, this.#report];
    if (junit) await replaceFile(junit, await renderJUnit(suite));
    if (report) await replaceFile(report, renderSuiteReport(suite, await addressesOf(suite)));
    return { ...suite, junit, report };
  }
}
