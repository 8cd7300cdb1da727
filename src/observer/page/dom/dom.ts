// The flattened tree: what is drawn, through shadow roots and slots.

export function matches(element: Element, selector: string): boolean {
  return element.matches(selector);
}

export function tagOf(element: Element): string {
  return element.localName;
}

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function rememberClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

function slotOf(element: Element, parent: Element): Element | undefined {
  // `assignedSlot` is blind to closed roots.
  const slots = closedRoots.get(parent)?.querySelectorAll('slot');
  return slots
    ? [...slots].find((slot) => slot.assignedNodes().includes(element))
    : (element.assignedSlot ?? undefined);
}

export function parentOf(element: Element): Element | undefined {
  const parent = element.parentElement;
  if (parent) return slotOf(element, parent) ?? parent;
  const root = element.parentNode;
  return root instanceof ShadowRoot ? root.host : undefined;
}

/** The nodes that a slot draws in place of its own children. */
export function assignedTo(element: Element): Node[] | undefined {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  return assigned?.length ? assigned : undefined;
}

export function firstChildOf(element: Element): Node | null {
  const root = shadowOf(element);
  return root ? root.firstChild : element.firstChild;
}

export function forEachChild(element: Element, visit: (child: Node) => void): void {
  const assigned = assignedTo(element);
  if (assigned) assigned.forEach(visit);
  else for (let child = firstChildOf(element); child; child = child.nextSibling) visit(child);
}

/** The element itself, or the nearest ancestor, that passes `test`. */
export function closest(start: Element | undefined, test: (element: Element) => boolean): Element | undefined {
  let element = start;
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function contains(outer: Element, inner: Element): boolean {
  if (outer.contains(inner)) return true;
  if (outer.getRootNode() === inner.getRootNode()) return false;
  return closest(inner, (element) => element === outer) !== undefined;
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement ?? undefined;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? undefined) element = inner;
  return element === document.body && !document.body.isContentEditable ? undefined : element;
}

export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  for (let root = element && shadowOf(element); element && root; root = shadowOf(element)) {
    const [inner, ...under] = root.elementsFromPoint(x, y);
    // Slotted text hits its host; the element that draws it comes next.
    const hit = inner === element ? under.find((other) => other.getRootNode() === root) : inner;
    if (!hit || hit === element || !contains(element, hit)) break;
    element = hit;
  }
  return element;
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  const root = element.getRootNode() as Document | ShadowRoot;
  return ids.flatMap((id) => (id && root.getElementById?.(id)) || []);
}

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(element);
  return parent !== undefined && getComputedStyle(element).display === 'contents' && isRendered(parent);
}

export function isTrue(element: Element, attribute: string): boolean {
  return element.getAttribute(attribute)?.toLowerCase() === 'true';
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
