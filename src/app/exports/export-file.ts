// Writes rows to a file as they come. The file is whole and valid after each batch, and is not held open between them.
import { randomBytes } from 'node:crypto';
import { type FileHandle, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { Failure, messageOf } from '../../core/failure.js';
import type { Columns, RowBatch } from '../../rows/model.js';
import { type ExportPath, setAside } from './export-path.js';
import { type Format, formatOf } from './formats.js';

/** How many records are held at once while the file is written anew. */
const RECORDS_PER_COPY = 1_000;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

export class ExportFile {
  /** Where the file that had this name before is now. */
  previous: string | undefined;
  #columns: Columns = [];
  /** The bytes of each record, by which the records are found again without parsing them. */
  #lengths: number[] = [];
  /** Where the last record ends. */
  #end = 0;
  /** Tells the file from another that has taken its name. Undefined until the file is made. */
  #inode: number | undefined;

  constructor(readonly place: ExportPath) {}

  get exists(): boolean {
    return this.#inode !== undefined;
  }

  /** Adds all of the batch, or throws `Failure` and adds none of it. */
  async add(batch: RowBatch): Promise<void> {
    const { path, extension } = this.place;
    const format = await formatOf(extension);
    try {
      if (!this.exists) await this.#create(format, batch.columns);
      await this.#requireUnchanged(format);
      if (batch.columns.length > this.#columns.length) await this.#widen(format, batch.columns);
      await this.#append(format, batch);
    } catch (error) {
      if (error instanceof Failure) throw error;
      const next = 'Make room on the disk, or close the program that holds the file, and resume';
      throw new Failure('invalid_request', `${path} cannot be written: ${messageOf(error)}`, next);
    }
  }

  get #mode(): number | undefined {
    return this.place.isPrivate ? 0o600 : undefined;
  }

  async #create(format: Format, columns: Columns): Promise<void> {
    const { path } = this.place;
    this.previous = (await setAside(path)) ?? this.previous;
    const head = format.head(columns);
    await writeFile(path, head + format.tail, { flag: 'wx', mode: this.#mode });
    [this.#columns, this.#end, this.#inode] = [columns, Buffer.byteLength(head), (await stat(path)).ino];
  }

  async #requireUnchanged({ tail }: Format): Promise<void> {
    const { path } = this.place;
    const found = await stat(path).catch(() => undefined);
    if (found && found.ino === this.#inode && found.size === this.#end + tail.length) return;
    const cause = `${path} was moved, replaced or edited after this run wrote to it, so no rows are added to it`;
    throw new Failure('invalid_request', cause, 'Put it back and resume, or start the goal again');
  }

  async #append(format: Format, { columns, rows }: RowBatch): Promise<void> {
    const records = rows.map((row, at) => format.record(columns, row, !at && !this.#lengths.length));
    const file = await open(this.place.path, 'r+');
    try {
      await writeAt(file, records.join('') + format.tail, this.#end);
    } catch (error) {
      await file.truncate(this.#end);
      await writeAt(file, format.tail, this.#end);
      throw error;
    } finally {
      await file.close();
    }
    for (const record of records) {
      const length = Buffer.byteLength(record);
      this.#lengths.push(length);
      this.#end += length;
    }
  }

  /** Writes the file anew with more columns, which are empty in the rows so far. */
  async #widen(format: Format, columns: Columns): Promise<void> {
    const { path } = this.place;
    const draft = `${path}.${randomBytes(4).toString('hex')}`;
    const padding = format.padding(columns.slice(this.#columns.length));
    try {
      await writeFile(draft, this.#widened(format, columns, padding), { flag: 'wx', mode: this.#mode });
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
    const { ino, size } = await stat(path);
    const added = Buffer.byteLength(padding);
    this.#lengths = this.#lengths.map((length) => length + added);
    [this.#columns, this.#end, this.#inode] = [columns, size - format.tail.length, ino];
  }

  async *#widened({ head, tail, recordEnd }: Format, columns: Columns, padding: string): AsyncGenerator<string> {
    yield head(columns);
    const file = await open(this.place.path, 'r');
    try {
      let position = this.#end - sum(this.#lengths);
      for (let first = 0; first < this.#lengths.length; first += RECORDS_PER_COPY) {
        const lengths = this.#lengths.slice(first, first + RECORDS_PER_COPY);
        const { buffer } = await file.read({ buffer: Buffer.alloc(sum(lengths)), position });
        let end = 0;
        const records = lengths.map((length) => {
          end += length;
          return buffer.toString('utf8', end - length, end - recordEnd.length) + padding + recordEnd;
        });
        position += end;
        yield records.join('');
      }
    } finally {
      await file.close();
    }
    yield tail;
  }
}

/** A write to a disk that is nearly full may take only a part, and says so only by its count. */
async function writeAt(file: FileHandle, text: string, position: number): Promise<void> {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; )
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
}
