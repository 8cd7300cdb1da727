// Which inputs have a key listener of their own. Such an input may take its value from keys, and from nothing else.

const listening = new WeakSet<object>();
// The page may replace any built-in once it starts.
const add = listening.add.bind(listening);
const has = listening.has.bind(listening);

export function noteKeyListener(target: unknown, type: unknown): void {
  if ((type === 'keydown' || type === 'keypress') && target instanceof HTMLInputElement) add(target);
}

export function focusReadsKeys(): boolean {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  return field instanceof HTMLInputElement && (has(field) || field.onkeydown !== null || field.onkeypress !== null);
}
