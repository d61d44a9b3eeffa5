/** Snowflake's names for character sets, with those by which iconv-lite knows them. */

const sameNames = (names: string): Record<string, string> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, name]));

export const ENCODINGS: Readonly<Record<string, string>> = {
  ...sameNames(`BIG5 EUCJP EUCKR GB18030 ISO88591 ISO88592 ISO88595 ISO88596 ISO88597 ISO88598 ISO88599 ISO885915
    KOI8R SHIFTJIS UTF8 UTF16 UTF16BE UTF16LE UTF32 UTF32BE UTF32LE WINDOWS874 WINDOWS949 WINDOWS1250 WINDOWS1251
    WINDOWS1252 WINDOWS1253 WINDOWS1254 WINDOWS1255 WINDOWS1256 IBM420 IBM424 ISO2022CN ISO2022JP ISO2022KR`),
  IBM949: 'CP949',
};
