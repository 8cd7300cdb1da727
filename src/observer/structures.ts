/** Roles that have no row in the element table but that checks can ask for, with the tags that imply each role. */
const TAGS = {
  heading: 'h1, h2, h3, h4, h5, h6',
  dialog: 'dialog',
  alertdialog: '',
  alert: '',
  status: 'output',
  progressbar: 'progress',
  img: 'img:not([alt=""])',
  table: 'table',
  row: 'tr',
  listitem: 'li',
  article: 'article',
  menu: '',
  tabpanel: '',
  tooltip: '',
} as const;

export type Structure = keyof typeof TAGS;

export const STRUCTURES = Object.keys(TAGS) as Structure[];

export function structureNamed(word: string): Structure | undefined {
  return STRUCTURES.find((structure) => structure === word.trim().toLowerCase());
}

/** A person who asks whether the dialog has gone means an alert dialog too. */
export function selectorOf(structure: Structure): string {
  const roles = structure === 'dialog' ? [structure, 'alertdialog'] : [structure];
  const native = TAGS[structure] ? [`:is(${TAGS[structure]}):not([role])`] : [];
  return [...roles.map((role) => `[role~="${role}" i]`), ...native].join();
}
