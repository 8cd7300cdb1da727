import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';

/** Asks the person at a terminal. What they type shows only in answer to a question that is not hidden. */
export class Prompt {
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  #isEchoing = false;
  /** Questions take turns. */
  #asking: Promise<unknown> = Promise.resolve();

  constructor() {
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.#isEchoing) process.stderr.write(chunk);
        done();
      },
    });
    // No history, from which the up arrow would bring a hidden answer to light.
    this.#reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
    // The terminal is raw, so Ctrl+C arrives as a key. A command that has a browser to close listens for the signal.
    this.#reader.on('SIGINT', () => process.emit('SIGINT') || this.close());
    this.#lines = this.#reader[Symbol.asyncIterator]();
  }

  /** Undefined if input ends. */
  ask(question: string, { hidden = false }: { hidden?: boolean } = {}): Promise<string | undefined> {
    const answer = this.#asking.then(async () => {
      process.stderr.write(question);
      this.#reader.setPrompt(question);
      this.#isEchoing = !hidden;
      const line = await this.#lines.next();
      this.#isEchoing = false;
      if (hidden || line.done) process.stderr.write('\n');
      return line.done ? undefined : line.value;
    });
    this.#asking = answer;
    return answer;
  }

  close(): void {
    this.#reader.close();
  }
}
