import type { Extensions } from './kinds.ts';
import type { Natives } from './natives.ts';

const DOMAIN = String.raw`(?:[\p{L}\p{N}][\p{L}\p{N}-]{0,62}\.){1,20}\p{L}{2,63}`;
const EMAIL = String.raw`[\p{L}\p{N}_%+-][\p{L}\p{N}._%+'-]{0,63}@${DOMAIN}`;

const AN_EMAIL = new RegExp(EMAIL, 'u');
const ONLY_AN_EMAIL = new RegExp(`^${EMAIL}$`, 'u');
const ONLY_A_DOMAIN = new RegExp(String.raw`^(${DOMAIN})(?::\d{1,5})?(?:[/?#]\S*)?$`, 'u');
const A_URL = /https?:\/\/[^\s<>"]+/;
const URL_PROTOCOLS = new Set(['http:', 'https:', 'ftp:']);

/** The extension functions of text that holds email addresses, domains and URLs. */
export function addressExtensions(natives: Natives): Extensions {
  const urlOf = (text: string): ReturnType<Natives['parseUrl']> => {
    const url = natives.parseUrl(text);
    return url?.hostname ? url : undefined;
  };
  return {
    extractDomain(text: string) {
      if (ONLY_AN_EMAIL.test(text)) return text.slice(text.indexOf('@') + 1);
      return ONLY_A_DOMAIN.exec(text)?.[1] ?? urlOf(text)?.hostname;
    },
    extractEmail: (text: string) => AN_EMAIL.exec(text)?.[0],
    extractUrl: (text: string) => A_URL.exec(text)?.[0],
    extractUrlPath: (text: string) => urlOf(text)?.pathname,
    isDomain: (text: string) => ONLY_A_DOMAIN.test(text),
    isEmail: (text: string) => ONLY_AN_EMAIL.test(text),
    isUrl: (text: string) => URL_PROTOCOLS.has(urlOf(text)?.protocol ?? ''),
  };
}
