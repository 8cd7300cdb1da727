import { describeFailure, toFailure } from '../../core/failure.js';

/** Children that are strings become text nodes, so nothing from a page or a file is ever read as markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId<Kind extends HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function showProblem(error: unknown): void {
  byId('problems').append(create('p', {}, describeFailure(toFailure(error).report())));
}

/** Wraps `work` as an event handler, which clears the problems on show and then shows any error that `work` throws. */
export function handler(work: () => unknown): (event: Event) => Promise<void> {
  return async (event) => {
    event.preventDefault();
    byId('problems').replaceChildren();
    try {
      await work();
    } catch (error) {
      showProblem(error);
    }
  };
}

export function button(label: string, work: () => unknown): HTMLButtonElement {
  return create('button', { type: 'button', onclick: handler(work) }, label);
}
