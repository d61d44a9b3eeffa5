/** Builds elements. Strings only ever become text nodes or attribute values, so no name or value can be markup. */

export type Child = Node | string | number | false | null | undefined | readonly Child[];

type Attributes = Readonly<Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>>;

const nodesOf = (children: readonly Child[]): (Node | string)[] =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return nodesOf(child);
    if (child instanceof Node) return [child];
    return child === false || child === null || child === undefined ? [] : [String(child)];
  });

function fill<E extends Element>(element: E, attributes: Attributes, children: readonly Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

export const h = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] => fill(document.createElement(tag), attributes, children);

export const svg = (tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]): SVGElement =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const show = (parent: Element, ...children: Child[]): void => parent.replaceChildren(...nodesOf(children));

export const note = (text: string): HTMLElement => h('p', { class: 'note' }, text);

export const problem = (error: unknown): HTMLElement =>
  h('pre', { class: 'error', role: 'alert' }, error instanceof Error ? error.message : String(error));

const latestLoads = new WeakMap<Element, unknown>();

/** Shows what `load` gives, or its failure, unless a later load into the same element has begun. */
export async function loadInto(parent: Element, load: () => Promise<Child>): Promise<void> {
  const loading = load().catch(problem);
  latestLoads.set(parent, loading);
  const content = await loading;
  if (latestLoads.get(parent) === loading) show(parent, content);
}

export const table = (headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement =>
  h(
    'div',
    { class: 'scrolls', tabindex: 0 },
    h(
      'table',
      {},
      h(
        'thead',
        {},
        h(
          'tr',
          {},
          headings.map((heading) => h('th', { scope: 'col' }, heading)),
        ),
      ),
      h(
        'tbody',
        {},
        rows.map((cells) =>
          h(
            'tr',
            {},
            cells.map((cell) => h('td', {}, cell)),
          ),
        ),
      ),
    ),
  );

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds < 10 ? Number(milliseconds.toFixed(1)) : Math.round(milliseconds)} ms`;
}

/** Marks one of a group of buttons as the chosen one. */
export function choose(button: EventTarget | null, group: Element): void {
  for (const other of group.querySelectorAll('[aria-current]')) other.removeAttribute('aria-current');
  (button as Element | null)?.setAttribute('aria-current', 'true');
}
