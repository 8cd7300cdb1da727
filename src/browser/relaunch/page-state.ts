// These functions are sent as text to a page's isolated world, so each has to stand alone.

type SavedField = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** What loading a page again would lose. It is only ever handed back to the same page. */
export interface PageState {
  origin: string;
  path: string;
  storage: [string, string][];
  scroll: [number, number];
  /** The fields that were changed, by position. */
  fields: { index: number; kind: string; value: string | boolean | boolean[] }[];
}

export function capturePageState(): PageState {
  const entered = (field: SavedField): PageState['fields'][number]['value'] | undefined => {
    if (field instanceof HTMLSelectElement) {
      const options = [...field.options];
      const isChanged = options.some(
        (option, index) => option.selected !== option.defaultSelected && (index > 0 || field.multiple),
      );
      return isChanged ? options.map(({ selected }) => selected) : undefined;
    }
    if (/^(?:password|file|hidden)$/.test(field.type)) return undefined;
    if (field instanceof HTMLInputElement && /^(?:checkbox|radio)$/.test(field.type)) {
      return field.checked === field.defaultChecked ? undefined : field.checked;
    }
    return field.value === field.defaultValue ? undefined : field.value;
  };
  const fields = [...document.querySelectorAll<SavedField>('input, textarea, select')].flatMap((field, index) => {
    const value = entered(field);
    return value === undefined ? [] : [{ index, kind: `${field.type} ${field.name || field.id}`, value }];
  });
  // A page with no origin has no storage, and throws when asked.
  const storage = origin === 'null' ? [] : Object.entries<string>(sessionStorage);
  return { origin, path: location.pathname, storage, scroll: [scrollX, scrollY], fields };
}

/** Runs before the page's own scripts. */
export function restoreStorage(state: PageState): void {
  if (origin !== state.origin || window !== top || sessionStorage.length) return;
  for (const [key, value] of state.storage) sessionStorage.setItem(key, value);
}

/** Fills the fields in again, with the events that a browser's own session restore sends. Counts the fields missed. */
export function restoreFields(state: PageState): number {
  if (origin !== state.origin || location.pathname !== state.path) return state.fields.length;
  scrollTo(...state.scroll);
  return state.fields.filter(({ index, kind, value }) => {
    const field = document.querySelectorAll<SavedField>('input, textarea, select')[index];
    if (!field || `${field.type} ${field.name || field.id}` !== kind) return true;
    const property = typeof value === 'boolean' ? 'checked' : 'value';
    if (Array.isArray(value)) {
      const options = [...(field as HTMLSelectElement).options];
      if (options.length !== value.length) return true;
      if (options.every(({ selected }, at) => selected === value[at])) return false;
      for (const [at, option] of options.entries()) option.selected = value[at] === true;
    } else if (Reflect.get(field, property) === value) return false;
    else Reflect.set(field, property, value);
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
    return false;
  }).length;
}
