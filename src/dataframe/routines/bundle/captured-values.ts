/** Reads the variables that a function has captured, and writes plain values as source text. */

import { Session } from 'node:inspector/promises';

const MAILBOX = 'quinzee.captured';

/** Only V8's inspector can see into a closure. This session is inside the process, and opens no port. */
export async function capturedBy(closure: unknown, name: string): Promise<{ value: unknown } | undefined> {
  const inspector = new Session();
  const mailbox: { closure: unknown; found?: { value: unknown } } = { closure };
  const key = `${MAILBOX}.${Math.random()}`;
  Reflect.set(globalThis, key, mailbox);
  inspector.connect();
  try {
    const evaluate = async (path: string) =>
      (await inspector.post('Runtime.evaluate', { expression: `globalThis['${key}']${path}` })).result.objectId;
    const membersOf = (objectId = '') => inspector.post('Runtime.getProperties', { objectId, ownProperties: true });
    const { internalProperties = [] } = await membersOf(await evaluate('.closure'));
    const scopes = internalProperties.find((property) => property.name === '[[Scopes]]')?.value;
    for (const { value: scope } of scopes ? (await membersOf(scopes.objectId)).result : []) {
      if (!scope?.objectId || scope.description === 'Global') continue;
      const variable = (await membersOf(scope.objectId)).result.find((member) => member.name === name)?.value;
      if (!variable) continue;
      const { objectId, value, unserializableValue } = variable;
      await inspector.post('Runtime.callFunctionOn', {
        objectId: await evaluate(''),
        functionDeclaration: 'function (value) { this.found = { value }; }',
        arguments: [{ objectId, value, unserializableValue }],
      });
      break;
    }
    return mailbox.found;
  } finally {
    inspector.disconnect();
    Reflect.deleteProperty(globalThis, key);
  }
}

/** An expression for plain data, or undefined if any part of the value is something else or refers to itself. */
export function dataSource(value: unknown, within: readonly unknown[] = []): string | undefined {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol' || within.includes(value)) return undefined;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  const listed = (items: Iterable<unknown>, wrap: (list: string) => string): string | undefined => {
    const sources = Array.from(items, (item) => dataSource(item, [...within, value]));
    return sources.includes(undefined) ? undefined : wrap(`[${sources.join(',')}]`);
  };
  const type: string = Object.getPrototypeOf(value)?.constructor.name ?? 'Object';
  switch (type) {
    case 'Array':
      return listed(value as unknown[], (list) => list);
    case 'Object':
      return listed(Object.entries(value), (list) => `Object.fromEntries(${list})`);
    case 'Map':
    case 'Set':
    case 'Uint8Array':
    case 'Int32Array':
    case 'Float32Array':
    case 'Float64Array':
      return listed(value as Iterable<unknown>, (list) => `new ${type}(${list})`);
    case 'Date':
      return `new Date(${Number(value)})`;
    case 'RegExp':
      return String(value);
    default:
      return undefined;
  }
}
