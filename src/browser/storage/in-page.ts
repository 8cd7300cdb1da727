// These functions are sent as text to an empty page of an origin, so each has to stand alone.
import type { SavedDatabase, SavedOrigin } from './state.js';

export interface OriginReading extends Omit<SavedOrigin, 'origin'> {
  /** The databases that are too large, or hold something that a file cannot, such as a key that may not be exported. */
  leftOut: string[];
}

/** Playwright's encoding of a value that JSON cannot hold. */
interface Encoded {
  v?: string;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  e?: { n: string; m: string; s?: string };
  ta?: { b: string; k: string };
  ab?: { b: string };
  a?: unknown[];
  s?: unknown[];
  o?: { k: string; v: unknown }[];
  m?: { k: unknown; v: unknown }[];
  id?: number;
  ref?: number;
}

/** The classes of typed arrays, by Playwright's names for them. */
export const TYPED_ARRAYS: Record<string, string> = {
  i8: 'Int8Array',
  ui8: 'Uint8Array',
  ui8c: 'Uint8ClampedArray',
  i16: 'Int16Array',
  ui16: 'Uint16Array',
  i32: 'Int32Array',
  ui32: 'Uint32Array',
  f32: 'Float32Array',
  f64: 'Float64Array',
  bi64: 'BigInt64Array',
  bui64: 'BigUint64Array',
};

export async function readOrigin(typedArrays: typeof TYPED_ARRAYS, mostCharacters: number): Promise<OriginReading> {
  const answer = <T>(request: IDBRequest<T>): Promise<T> =>
    new Promise((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
    );
  const base64 = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

  const field = (name: 'key' | 'value', whole: unknown): Record<string, unknown> => {
    const ids = new Map<unknown, number>();
    let isJson = true;
    const special = (encoded: Encoded): Encoded => {
      isJson = false;
      return encoded;
    };
    const encode = (value: unknown): unknown => {
      if (value === null) return { v: 'null' };
      if (Object.is(value, -0)) return special({ v: '-0' });
      if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
      if (typeof value === 'bigint') return special({ bi: String(value) });
      if (typeof value !== 'object') return special({ v: String(value) });
      if (value instanceof Date) return special({ d: value.toISOString() });
      if (value instanceof RegExp) return special({ r: { p: value.source, f: value.flags } });
      if (value instanceof Error) return special({ e: { n: value.name, m: value.message, s: value.stack } });
      if (value instanceof ArrayBuffer) return special({ ab: { b: base64(new Uint8Array(value)) } });
      if (ArrayBuffer.isView(value)) {
        const k = Object.keys(typedArrays).find((each) => typedArrays[each] === value.constructor.name);
        if (k)
          return special({ ta: { b: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } });
      }
      if (ids.has(value)) return special({ ref: ids.get(value) });
      const id = ids.size + 1;
      ids.set(value, id);
      if (value instanceof Map) return special({ m: [...value].map(([k, v]) => ({ k: encode(k), v: encode(v) })), id });
      if (value instanceof Set) return special({ s: [...value].map(encode), id });
      if (Array.isArray(value)) return { a: Array.from(value, encode), id };
      if (Object.getPrototypeOf(value) !== Object.prototype) throw new TypeError('A file cannot hold this value');
      return { o: Object.entries(value).map(([k, v]) => ({ k, v: encode(v) })), id };
    };
    const encoded = encode(whole);
    return isJson ? { [name]: whole } : { [`${name}Encoded`]: encoded };
  };

  const pathOf = ({ keyPath }: IDBObjectStore | IDBIndex): { keyPath?: string; keyPathArray?: string[] } =>
    Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
  let room = mostCharacters;
  const readStore = async (store: IDBObjectStore): Promise<SavedDatabase['stores'][number]> => {
    const indexes = [...store.indexNames]
      .map((name) => store.index(name))
      .map((index) => ({ name: index.name, ...pathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
    const records = [];
    const request = store.openCursor();
    for (let cursor = await answer(request); cursor; cursor = await answer(request)) {
      const record = { ...(store.keyPath === null && field('key', cursor.key)), ...field('value', cursor.value) };
      room -= JSON.stringify(record).length;
      if (room < 0) throw new RangeError('The database is too large');
      records.push(record);
      cursor.continue();
    }
    return { name: store.name, autoIncrement: store.autoIncrement, ...pathOf(store), records, indexes };
  };

  const databases: SavedDatabase[] = [];
  const leftOut: string[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const roomBefore = room;
    try {
      const database = await answer(indexedDB.open(name));
      const names = [...database.objectStoreNames];
      const reading = Promise.all(names.map((store) => readStore(database.transaction(store).objectStore(store))));
      databases.push({ name, version: database.version, stores: await reading.finally(() => database.close()) });
    } catch {
      room = roomBefore;
      leftOut.push(name);
    }
  }
  // `Object.entries` would miss an item that is named like a method, such as `key`.
  const items = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? '')
    .sort()
    .map((name) => ({ name, value: localStorage.getItem(name) ?? '' }));
  return { localStorage: items, indexedDB: databases.length ? databases : undefined, leftOut };
}

export async function writeOrigin(typedArrays: typeof TYPED_ARRAYS, saved: SavedOrigin): Promise<void> {
  const bytesOf = (base64: string): ArrayBuffer => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer;
  /** From version 1.66, Playwright writes a collection as its tag and its items, and numbers it by its place. */
  const expand = ([tag, ...items]: unknown[]): Encoded => {
    const pairs = items.flatMap((k, at) => (at % 2 ? [] : [{ k, v: items[at + 1] }]));
    return { [String(tag)]: tag === 'o' || tag === 'm' ? pairs : items };
  };
  const decode = (given: unknown, seen: Map<number | undefined, unknown>): unknown => {
    if (!given || typeof given !== 'object') return given;
    const {
      v,
      d,
      bi,
      r,
      e,
      ta,
      ab,
      a,
      s,
      o,
      m,
      id = seen.size + 1,
      ref,
    } = Array.isArray(given) ? expand(given) : (given as Encoded);
    if (v) return v === 'null' ? null : v === 'undefined' ? undefined : Number(v);
    if (d) return new Date(d);
    if (bi) return BigInt(bi);
    if (r) return new RegExp(r.p, r.f);
    if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
    if (ta) return new (Reflect.get(globalThis, typedArrays[ta.k] ?? ''))(bytesOf(ta.b));
    if (ab) return bytesOf(ab.b);
    if (ref) return seen.get(ref);
    if (!(a ?? s ?? o ?? m)) throw new TypeError('The encoding is unknown');
    const [list, set, map, object] = [[] as unknown[], new Set(), new Map(), Object.create(null)];
    seen.set(id, a ? list : s ? set : m ? map : object);
    for (const item of a ?? []) list.push(decode(item, seen));
    for (const item of s ?? []) set.add(decode(item, seen));
    for (const entry of m ?? []) map.set(decode(entry.k, seen), decode(entry.v, seen));
    for (const entry of o ?? []) object[entry.k] = decode(entry.v, seen);
    return seen.get(id);
  };

  for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
  for (const { name, version, stores } of saved.indexedDB ?? []) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
        const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
        for (const { key, keyEncoded, value, valueEncoded } of records) {
          const content = value === undefined ? decode(valueEncoded, new Map()) : value;
          store.add(content, (key ?? decode(keyEncoded, new Map())) as IDBValidKey | undefined);
        }
      }
    };
    await new Promise((onsuccess, reject) =>
      Object.assign(request, { onsuccess, onerror: () => reject(request.error) }),
    );
    request.result.close();
  }
}
