/** Errors in Python and JavaScript handlers, and in what they need from the machine. */

import { compilationError, SqlError } from './sql-error.js';

export const pythonFailed = (detail: string, name: string, handler: string): SqlError =>
  new SqlError({
    code: '100357',
    sqlState: 'P0000',
    message: `Python Interpreter Error:\n${detail} in function ${name} with handler ${handler}`,
  });

export const handlerDied = (name: string, how: string): SqlError =>
  new SqlError({ code: '100357', sqlState: 'P0000', message: `The process that ran function ${name} ${how}` });

export const handlerUnavailable = (detail: string): SqlError =>
  new SqlError({ code: '391525', sqlState: '42601', message: detail });

export const invalidRuntimeVersion = (version: string): SqlError =>
  compilationError('001422', '22023', `invalid value '${version}' for property 'RUNTIME_VERSION'`);

export const invalidPackage = (text: string): SqlError =>
  compilationError('391528', '42601', `Invalid package '${text}': write a name, optionally with extras and versions.`);

/** The code and the state come from a worker, so they are checked. */
export function javaScriptFailed(failure: { message: string; code?: string; sqlState?: string }): SqlError {
  const { message, code = '', sqlState = '' } = failure;
  return new SqlError({
    code: /^\d{6}$/.test(code) ? String(code) : '100132',
    sqlState: /^\w{5}$/.test(sqlState) ? String(sqlState) : 'P0000',
    message,
  });
}

export const typeNotInLanguage = (language: string, type: string): SqlError =>
  new SqlError({
    code: '090215',
    sqlState: '42601',
    message: `Language ${language} does not support type '${type}' for argument or return type.`,
  });

export const invalidJavaScriptName = (what: string, name: string): SqlError =>
  new SqlError({ code: '090216', sqlState: '42601', message: `Invalid UDF ${what}: '${name}'` });

export const accessRefused = (detail: string): SqlError =>
  new SqlError({ code: '003001', sqlState: '42501', message: detail });

export const secretNotAllowed = (name: string): SqlError =>
  accessRefused(`Integrations do not allow secret '${name}'.`);

export const noSandbox = (name: string, rule: string): SqlError =>
  accessRefused(`${name} cannot run: handlers have no sandbox here, so ${rule}. On Linux, install bubblewrap.`);

export const duplicateImport = (name: string): SqlError =>
  compilationError('091089', '42601', `IMPORTS has more than one file named '${name}'.`);
