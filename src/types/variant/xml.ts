/**
 * Writes XML. An element is an OBJECT: `@` is its tag name, `@name` an attribute, and `$` its content, which is an
 * array if there are several pieces. Each child's tag name is also a key, holding its first index in the content.
 */

import type { SessionParameters } from '../parameters.js';
import { plainText } from './format.js';
import { isXml, sortedKeys, type Variant, type VariantObject, variantTypeName } from './tree.js';

const escapeText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function contentOf(element: VariantObject): Variant[] {
  const content = element.get('$');
  return Array.isArray(content) ? content : [content];
}

/** An element, or a piece of content. With an indent, an element that has children gives each piece a line. */
export function xmlText(piece: Variant, parameters: SessionParameters, indent = 0, margin = '\n'): string {
  if (!(piece instanceof Map && isXml(piece))) return escapeText(plainText(piece, parameters) ?? '');
  const attributes = sortedKeys(piece)
    .filter((key) => key.length > 1 && key.startsWith('@'))
    .map((key) => ` ${key.slice(1)}="${xmlText(piece.get(key), parameters).replaceAll('"', '&quot;')}"`);
  const content = contentOf(piece);
  const broken = indent > 0 && content.some(isXml);
  const inner = broken ? margin + ' '.repeat(indent) : '';
  const body = content.map((child) => inner + xmlText(child, parameters, indent, inner)).join('');
  const tag = piece.get('@') as string;
  return `<${tag}${attributes.join('')}>${body}${broken ? margin : ''}</${tag}>`;
}

/** What TO_XML returns: an element as it is, and any other value in elements that state its type. */
export function toXml(variant: Variant, parameters: SessionParameters, tag = 'SnowflakeData'): string {
  if (isXml(variant)) return xmlText(variant, parameters);
  let body: string;
  if (Array.isArray(variant)) body = variant.map((element) => toXml(element, parameters, 'e')).join('');
  else if (variant instanceof Map)
    body = sortedKeys(variant)
      .map((key) => toXml(variant.get(key), parameters, key))
      .join('');
  else body = xmlText(variant ?? 'null', parameters);
  return `<${tag} type="${variantTypeName(variant ?? null)}">${body}</${tag}>`;
}
