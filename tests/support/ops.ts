// Shorthand for ops. An element is a ref (`e12`) or a label.
const on = (element: string) => (/^e\d+$/.test(element) ? { ref: element } : { target: element });

export const click = (element: string, more = {}) => ({ op: 'click', ...on(element), ...more });
export const hover = (element: string) => ({ op: 'hover', ...on(element) });
export const type = (element: string, text: string, more = {}) => ({ op: 'type', ...on(element), text, ...more });
export const select = (element: string, label: string) => ({ op: 'select', ...on(element), label });
export const toggle = (element: string, state?: boolean, more = {}) => ({
  op: 'toggle',
  ...on(element),
  state,
  ...more,
});
export const drag = (element: string, where: object) => ({ op: 'drag', ...on(element), ...where });
export const upload = (element: string, ...paths: string[]) => ({ op: 'upload', ...on(element), paths });
export const keys = (...names: string[]) => ({ op: 'keys', keys: names });
