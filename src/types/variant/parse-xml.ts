/** Reads XML into the OBJECTs that `xml.ts` describes. */

import { DocumentError, faultAt } from '../../errors/variant.js';
import { parseJson } from './parse.js';
import { MAX_DEPTH, type Variant, type VariantObject } from './tree.js';

const ENTITIES = new Map(Object.entries({ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }));

const IGNORED = /<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>[]*(?:\[.*?\])?\s*>/isy;
const CDATA = /<!\[CDATA\[(.*?)\]\]>/sy;
const TEXT = /[^<]+/y;
const OPENING_TAG = /<([^\s<>/=!?][^\s<>/=]*)\s*/y;
const ATTRIBUTE_NAME = /([\p{L}_:][^\s<>/=]*)\s*/uy;
const ATTRIBUTE_VALUE = /=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>/]+))\s*/y;
const TAG_END = /(\/?)>/y;
const CLOSING_TAG = /<\/([^\s>]*)\s*>/y;

/** Text that stands for a number or a boolean, unless automatic conversion is off. */
const CONVERTIBLE = /^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;

interface OpenElement {
  readonly tag: string;
  readonly members: VariantObject;
  readonly content: Variant[];
  text: string;
}

class XmlReader {
  private at = 0;
  private readonly open: OpenElement[] = [];
  private root: Variant;

  constructor(
    private readonly text: string,
    private readonly convert: boolean,
  ) {}

  document(): Variant {
    while (this.at < this.text.length) {
      if (this.take(IGNORED) || this.characters()) continue;
      if (this.text.startsWith('</', this.at)) this.closingTag();
      else this.openingTag();
    }
    if (this.open.length > 0) this.missingTags(0);
    return this.root;
  }

  private fail(fault: string, index?: number): never {
    throw new DocumentError('XML', index === undefined ? fault : faultAt(fault, this.text, index));
  }

  private unfinished(): never {
    return this.fail('prematurely terminated XML document in a tag', this.text.length - 1);
  }

  private missingTags(from: number): never {
    const tags = this.open.slice(from).map(({ tag }) => `</${tag}>`);
    return this.fail(`missing closing tags: ${tags.reverse().join('')}`, this.at - 1);
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  /** Replaces the entities of text that ends at the cursor. */
  private expand(text: string): string {
    return text.replace(/&(#?\w+);/g, (entity, name: string, offset: number) => {
      const code = name.startsWith('#') ? Number(`0${name.slice(1)}`) : Number.NaN;
      if (code <= 0x10ffff) return String.fromCodePoint(code);
      const end = this.at - text.length + offset + entity.length - 1;
      return ENTITIES.get(name) ?? this.fail(`unknown entity ${entity}`, end);
    });
  }

  private scalar(text: string): Variant {
    return this.convert && CONVERTIBLE.test(text) ? parseJson(text) : text;
  }

  private characters(): boolean {
    const literal = this.take(CDATA)?.[1];
    const text = literal ?? this.take(TEXT)?.[0];
    if (text === undefined) return false;
    const parent = this.open.at(-1);
    if (parent) parent.text += literal ?? this.expand(text);
    else if (text.trim() && this.root) this.fail('garbage after valid input document');
    else if (text.trim()) this.fail('not an XML element', 0);
    return true;
  }

  private endText(element: OpenElement): void {
    const text = element.text.trim();
    if (text) element.content.push(this.scalar(text));
    element.text = '';
  }

  private openingTag(): void {
    if (this.root) this.fail('more than one document in the input');
    if (this.open.length >= MAX_DEPTH / 2) this.fail('document is nested too deeply', this.at);
    if (this.text.startsWith('<>', this.at)) this.fail('missing tag name after <', this.at + 1);
    const tag = this.take(OPENING_TAG)?.[1] ?? this.unfinished();
    const members: VariantObject = new Map([['@', tag]]);
    this.open.push({ tag, members, content: [], text: '' });
    for (;;) {
      const end = this.take(TAG_END);
      if (end?.[1]) this.close();
      if (end) return;
      const char = this.text[this.at] ?? this.unfinished();
      const name = this.take(ATTRIBUTE_NAME)?.[1] ?? this.fail(`bad character in attribute name: '${char}'`, this.at);
      const value = this.take(ATTRIBUTE_VALUE) ?? this.fail('missing attribute value', this.at);
      members.set(`@${name}`, this.scalar(this.expand(value[1] ?? value[2] ?? value[3] ?? '')));
    }
  }

  private closingTag(): void {
    if (this.open.length === 0) this.fail('closing tag with no opening tags', this.at + 1);
    const tag = this.take(CLOSING_TAG)?.[1] ?? this.unfinished();
    const level = this.open.findLastIndex((element) => element.tag === tag);
    if (level < 0) this.fail(`no opening tag for </${tag}>`, this.at - 1);
    if (level < this.open.length - 1) this.missingTags(level + 1);
    this.close();
  }

  private close(): void {
    const element = this.open.pop() as OpenElement;
    const { tag, members, content } = element;
    this.endText(element);
    members.set('$', content.length > 1 ? content : (content[0] ?? ''));
    const parent = this.open.at(-1);
    if (!parent) {
      this.root = members;
      return;
    }
    this.endText(parent);
    if (!parent.members.has(tag)) parent.members.set(tag, BigInt(parent.content.length));
    parent.content.push(members);
  }
}

/** The one document in the text. Blank text is SQL NULL. */
export const parseXml = (text: string, convert = true): Variant => new XmlReader(text, convert).document();
