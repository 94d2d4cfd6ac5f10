/** Views describe their elements; `patch` changes only what differs, so focus and pointer capture survive. */

export type Child = VNode | string | false | null | undefined | readonly Child[];
type Listener = (event: never) => void;
export type Attributes = Record<string, string | number | boolean | null | undefined | Listener>;

export interface VNode {
  tag: string;
  attributes: Attributes;
  children: (VNode | string)[];
}

/** Strings always become text nodes, so a user's label is never read as markup. */
export function h(tag: string, attributes: Attributes = {}, ...children: Child[]): VNode {
  return { tag, attributes, children: flatten(children) };
}

/** An absent child keeps its place as empty text, so its siblings keep their elements. */
function flatten(children: readonly Child[]): (VNode | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : [(child as VNode | string) || ""]));
}

const NAMESPACES: Record<string, string> = {
  svg: "http://www.w3.org/2000/svg",
  math: "http://www.w3.org/1998/Math/MathML",
};

const described = new WeakMap<Node, VNode>();

function dispatch(this: Element, event: Event): void {
  const listener = described.get(this)?.attributes[`on${event.type}`];
  if (typeof listener === "function") listener(event as never);
}

function setAttribute(element: Element, name: string, value: Attributes[string]): void {
  if (name.startsWith("on")) element.addEventListener(name.slice(2), dispatch);
  else if (value === false || value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : String(value));
}

function update(element: Element, node: VNode): void {
  const before = described.get(element);
  if (before === node) return;
  described.set(element, node);
  for (const name in before?.attributes) if (!(name in node.attributes)) element.removeAttribute(name);
  for (const [name, value] of Object.entries(node.attributes)) {
    if (before?.attributes[name] !== value) setAttribute(element, name, value);
  }
  patch(element, node.children);
  if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    const value = node.attributes.value;
    if (value !== undefined && element.value !== String(value)) element.value = String(value);
    if (element instanceof HTMLInputElement) element.checked = node.attributes.checked === true;
  }
}

/** Make the children of `parent` match `nodes`. */
export function patch(parent: Element, nodes: readonly (VNode | string)[]): void {
  nodes.forEach((node, index) => {
    const present = parent.childNodes[index];
    if (typeof node === "string") {
      if (present instanceof Text) {
        if (present.data !== node) present.data = node;
      } else place(parent, new Text(node), present);
    } else if (present instanceof Element && present.localName === node.tag) {
      update(present, node);
    } else {
      const element = document.createElementNS(NAMESPACES[node.tag] ?? parent.namespaceURI, node.tag);
      place(parent, element, present);
      update(element, node);
    }
  });
  while (parent.childNodes.length > nodes.length) parent.lastChild?.remove();
}

function place(parent: Element, node: Node, present: ChildNode | undefined): void {
  if (present) present.replaceWith(node);
  else parent.append(node);
}
