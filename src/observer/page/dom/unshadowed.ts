// Gives each form a view of itself that its fields cannot shadow. The build makes every property read in the observer
// use that view, so no other file has to guard against a form's fields. See scripts/lib/unshadowing.mjs.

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

/** The key of the view. No field can be named by a symbol, and the page's own world has other prototypes. */
export const UNSHADOWED: unique symbol = Symbol();

Object.defineProperty(Form.prototype, UNSHADOWED, {
  get(this: HTMLFormElement): HTMLFormElement {
    return new Proxy(this, FROM_PROTOTYPE);
  },
});
