import { field } from '@millrace/node-kit';

/** Credentials from n8n name it even when it is off. */
export const noTunnel = { sshTunnel: { ...field.choice('SSH tunnel', [false]), description: 'Not supported.' } };

export const CONNECT_TIMEOUT_MS = 30_000;
