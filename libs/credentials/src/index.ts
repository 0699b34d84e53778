export { authenticated } from './authenticated.ts';
export { Cipher } from './cipher.ts';
export { type CredentialType, credentialTypes } from './credential-types.ts';
export * from './oauth2.ts';
export * from './defined-types.ts';
export { withoutSecrets } from './redaction.ts';
