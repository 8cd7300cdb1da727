// Reads and writes the text of a `*.browser.yaml` file.
import type { Document, Node } from 'yaml';
import { messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { BrokenFiles, type FileFault, type TestCase, type TestInput } from './test-case.js';
import { FieldFault, type Path, parseTest } from './test-schema.js';
import { type Trap, trapsIn } from './yaml-traps.js';

type Yaml = typeof import('./libraries.js');

const SYNTAX_ADVICE = 'Check the indentation, and put a text in quotes if it has a colon or starts with a sign';

/** Where the value at `path` starts, or else the nearest thing that holds it. A field starts at its key. */
function offsetOf({ isMap, isSeq, isScalar, isAlias }: Yaml, document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const part of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === part) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    offset = ((pair?.key ?? node) as Node | undefined)?.range?.[0] ?? offset;
  }
  return offset;
}

function syntaxFaults(yaml: Yaml, document: Document): Trap[] {
  // One mistake often sets off several errors.
  const faults = [...document.errors.slice(0, 1), ...document.warnings].map(({ pos, message, code }) =>
    code === 'MULTIPLE_DOCS'
      ? { offset: pos[0], cause: 'a test file is one list', next: 'Take out the --- between its tests' }
      : { offset: pos[0], cause: `this is not valid YAML: ${message}`, next: SYNTAX_ADVICE },
  );
  yaml.visit(document, {
    Alias: (_, alias) => {
      if (faults.length || alias.resolve(document)) return;
      const cause = `YAML reads *${alias.source} as an alias, and there is no such anchor`;
      faults.push({ offset: alias.range?.[0] ?? 0, cause, next: 'Put the text in quotes' });
    },
  });
  return faults;
}

/** The tests in a file's text. Throws `BrokenFiles` with every fault. `file` is the name that messages show. */
export async function parseTestFile(text: string, file: string): Promise<TestCase[]> {
  const yaml = await import('./libraries.js');
  const lineCounter = new yaml.LineCounter();
  // The failsafe schema reads every value as text, so 12.50, 007 and "no" stay as they were typed.
  const document = yaml.parseDocument(text, { schema: 'failsafe', merge: true, prettyErrors: false, lineCounter });
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const refuse = (traps: readonly Trap[]): void => {
    if (traps.length)
      throw new BrokenFiles(traps.map(({ offset, ...words }) => ({ file, line: lineAt(offset), ...words })));
  };
  refuse(syntaxFaults(yaml, document));
  refuse(trapsIn(yaml, document, text));
  let entries: unknown;
  try {
    entries = document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    refuse([{ offset: 0, cause: messageOf(error), next: 'Write the steps out in place of their aliases' }]);
  }
  if (!Array.isArray(entries) || !entries.length) {
    const line = lineAt(offsetOf(yaml, document, []));
    throw new BrokenFiles([{ file, line, cause: 'the file has no list of tests', next: 'Start each with "- name:"' }]);
  }

  const tests: TestCase[] = [];
  const faults: FileFault[] = [];
  for (const [index, entry] of entries.entries()) {
    const lineOf = (path: Path): number => lineAt(offsetOf(yaml, document, [index, ...path]));
    try {
      const test = parseTest(entry, lineOf);
      const twin = tests.find(({ name }) => name === test.name);
      if (twin) throw new FieldFault([], `line ${twin.line} has the name ${quote(test.name)} too`, 'Give each its own');
      tests.push({ ...test, file });
    } catch (error) {
      if (!(error instanceof FieldFault)) throw error;
      faults.push({ file, line: lineOf(error.path), cause: error.message, next: error.next });
    }
  }
  if (faults.length) throw new BrokenFiles(faults);
  return tests;
}

/** The text of a file with these tests. Every value is read back as it is given here. */
export async function writeTestFile(tests: readonly TestInput[]): Promise<string> {
  const { stringify } = await import('./libraries.js');
  // A step over several lines reads as a slip of indentation, and only double quotes keep a line break on one line.
  const onOneLine = JSON.stringify(tests).includes('\\n') && {
    blockQuote: false,
    singleQuote: false,
    doubleQuotedAsJSON: true,
  };
  return stringify(tests, { lineWidth: 0, aliasDuplicateObjects: false, ...onOneLine });
}
