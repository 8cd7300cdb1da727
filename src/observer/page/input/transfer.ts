// A pair of lists, in which options are selected in one and then moved to the other.

function has(list: HTMLSelectElement, { value, label }: HTMLOptionElement): boolean {
  return [...list.options].some((other) => other.value === value && other.label === label);
}

/** Gives a test of whether the options that are selected now have since moved to a list that did not have them. */
export function transferTest(list: HTMLSelectElement): () => boolean {
  if (!list.multiple && list.size < 2) return () => false;
  const chosen = [...list.selectedOptions];
  const others = [...(list.getRootNode() as ParentNode).querySelectorAll('select')].filter(
    (other) => !chosen.some((option) => has(other, option)),
  );
  return () =>
    chosen.length > 0 && chosen.every((option) => !has(list, option) && others.some((other) => has(other, option)));
}
