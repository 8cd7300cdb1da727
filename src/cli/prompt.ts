import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { TaskQueue } from '../core/task-queue.js';

/** Asks the person at a terminal. What they type shows only in answer to a question that is not hidden. */
export class Prompt {
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  #isEchoing = false;
  readonly #questions = new TaskQueue();

  constructor() {
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.#isEchoing) process.stderr.write(chunk);
        done();
      },
    });
    // History is off, because the up arrow would show a hidden answer.
    this.#reader = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
    // The terminal is raw, so Ctrl+C arrives as a key. A command that has a browser to close listens for the signal.
    this.#reader.on('SIGINT', () => process.emit('SIGINT') || this.close());
    this.#lines = this.#reader[Symbol.asyncIterator]();
  }

  /** Undefined if input ends. */
  ask(question: string, { hidden = false }: { hidden?: boolean } = {}): Promise<string | undefined> {
    return this.#questions.run(async () => {
      process.stderr.write(question);
      this.#reader.setPrompt(question);
      this.#isEchoing = !hidden;
      const line = await this.#lines.next();
      this.#isEchoing = false;
      if (hidden || line.done) process.stderr.write('\n');
      return line.done ? undefined : line.value;
    });
  }

  close(): void {
    this.#reader.close();
  }
}
