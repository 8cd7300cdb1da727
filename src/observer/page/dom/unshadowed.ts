// The build passes the object of each property read in the observer through `unshadowed`, so no other file has to
// guard against a form's fields. See scripts/lib/unshadowing.mjs.

const Form = HTMLFormElement;

/** Fields shadow the properties of their form, but not those of its prototype. */
const FROM_PROTOTYPE: ProxyHandler<HTMLFormElement> = {
  get(form: HTMLFormElement, key: PropertyKey): unknown {
    const value = Reflect.get(Form.prototype, key, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
  set: (form, key, value) => Reflect.set(Form.prototype, key, value, form),
  has: (_, key) => key in Form.prototype,
};

/** For a form, a view of it that has only a form's own properties. Any other value is returned as it is. */
export function unshadowed(value: unknown): unknown {
  return value instanceof Form ? new Proxy(value, FROM_PROTOTYPE) : value;
}
