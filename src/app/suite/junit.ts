// A suite as JUnit XML, the form that CI services read.
import type { SuiteResult, TestResult, TestStatus } from '../../report/suite/model.js';
import { renderFailure, titleOf } from '../../report/suite/text.js';

/** XML 1.0 has no way to write these characters, not even as a reference. */
const NOT_IN_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function countsOf(tests: readonly TestResult[]): Record<string, number> {
  const count = (wanted: TestStatus): number => tests.filter(({ status }) => status === wanted).length;
  return { tests: tests.length, failures: count('failed'), errors: count('interrupted'), skipped: count('skipped') };
}

function caseOf(test: TestResult): object {
  const { name, file, line, ms, status, reason = status, failure, warnings, trace } = test;
  // Jenkins and GitLab show the files that such lines name.
  const attachments = [failure?.picture, failure?.difference, failure?.video].flatMap((path) =>
    path ? `[[ATTACHMENT|${path}]]` : [],
  );
  const output = [...trace, ...warnings.map((warning) => `! ${warning}`), ...attachments];
  return {
    $: { name, classname: file, file, line: failure?.line ?? line, time: seconds(ms) },
    failure: failure && {
      $: { type: failure.status, message: failure.cause },
      '#text': [titleOf(test, failure.line), ...renderFailure(failure)].join('\n'),
    },
    skipped: status === 'skipped' ? { $: { message: reason } } : undefined,
    error: status === 'interrupted' ? { $: { type: status, message: reason } } : undefined,
    'system-out': output.join('\n') || undefined,
  };
}

export async function renderJUnit({ tests, ms, startedAt }: SuiteResult): Promise<string> {
  const { XmlBuilder } = await import('./libraries.js');
  const testsuite = [...new Set(tests.map(({ file }) => file))].map((file) => {
    const own = tests.filter((test) => test.file === file);
    const time = seconds(own.reduce((sum, test) => sum + test.ms, 0));
    return { $: { name: file, ...countsOf(own), time, timestamp: startedAt.slice(0, 19) }, testcase: own.map(caseOf) };
  });
  const builder = new XmlBuilder({
    ignoreAttributes: false,
    attributesGroupName: '$',
    attributeNamePrefix: '',
    suppressBooleanAttributes: false,
    suppressEmptyNode: true,
    format: true,
  });
  const testsuites = { $: { name: 'jev-cdp-mcp', ...countsOf(tests), time: seconds(ms) }, testsuite };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ testsuites }).replace(NOT_IN_XML, '\ufffd')}`;
}
