export const SIGNATURE_SCHEMES = ['standardWebhooks', 'stripe', 'github', 'shopify', 'slack', 'hmac'] as const;

/** The data of a `webhookSignature` credential. */
export type WebhookSignature = {
  scheme: (typeof SIGNATURE_SCHEMES)[number];
  /** Any of them may have signed, so that one can be replaced without a gap. */
  secrets: string[];
  /** How far a timestamp may be from now, either way. Default 300. */
  toleranceSeconds?: number;
  /** This and what follows are for `hmac` alone. */
  header?: string;
  /** What stands before the signature in its header. */
  prefix?: string;
  /** Default `sha256`. */
  algorithm?: 'sha1' | 'sha256' | 'sha512';
  /** Default `hex`. */
  encoding?: 'hex' | 'base64';
  /** Holds Unix seconds. With it, what is signed is `<timestamp>.<body>`. */
  timestampHeader?: string;
};
