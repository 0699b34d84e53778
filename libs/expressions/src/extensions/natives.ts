/** What an isolate lacks and the process around it has. Each is a pure function. */
export interface Natives {
  /** In hexadecimal, by one of OpenSSL's names. */
  hash(algorithm: string, text: string): string;
  transliterate(text: string): string;
  parseUrl(text: string): { protocol: string; hostname: string; pathname: string } | undefined;
  /** As `application/x-www-form-urlencoded`. */
  encodeForm(pairs: [string, string][]): string;
}
