// Pages that store one of everything, and read it back.

export const cookie = (name: string, value: string, more: object = {}) => ({
  name,
  value,
  domain: '127.0.0.1',
  path: '/',
  expires: -1,
  httpOnly: false,
  secure: false,
  sameSite: 'Lax',
  ...more,
});

const OPEN = `const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const make = (name, fill) => done(Object.assign(indexedDB.open(name, 3), { onupgradeneeded: (event) => fill(event.target.result) }));`;

/** Shows "Stored" once it has. The database `files` cannot be saved. */
export const STORE_ALL = `<body><script type="module">${OPEN}
  localStorage.setItem('key', 'Zoë "</' + 'script>');
  sessionStorage.draft = 'kept by the tab';
  await make('auth', (db) => {
    const users = db.createObjectStore('users', { keyPath: 'id' });
    users.createIndex('by', ['id', 'name']);
    users.add({ id: 1, name: 'Ada', tags: [null, false] });
    const odd = { at: new Date(5), bytes: new Uint8Array([0, 255]), map: new Map([[1, new Set([2n])]]), none: undefined };
    db.createObjectStore('odd').add(Object.assign(odd, { self: odd }), new Date(7));
  });
  if (!location.search) await make('files', (db) => db.createObjectStore('blobs').add(new Blob(['a']), 1));
  document.body.append('Stored');
</script>`;

/** Reports `STORED` if all came back, and then shows "Read". */
export const READ_ALL = `<body><script type="module">${OPEN}
  const db = await make('auth', () => {});
  const user = await done(db.transaction('users').objectStore('users').index('by').get([1, 'Ada']));
  const odd = await done(db.transaction('odd').objectStore('odd').get(new Date(7)));
  const facts = [localStorage.getItem('key'), user, odd.at.getTime(), [...odd.bytes], odd.map.get(1).has(2n), 'none' in odd, odd.self === odd];
  await fetch('/report', { method: 'POST', body: JSON.stringify(facts) });
  document.body.append('Read');
</script>`;

export const STORED = JSON.stringify([
  'Zoë "</script>',
  { id: 1, name: 'Ada', tags: [null, false] },
  5,
  [0, 255],
  true,
  true,
  true,
]);
