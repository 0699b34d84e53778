import { field, type Property } from '@millrace/node-kit';

/** Credentials from n8n name it even when it is off. */
export const noTunnel = { sshTunnel: { ...field.choice('SSH tunnel', [false]), description: 'Not supported.' } };

export const CONNECT_TIMEOUT_MS = 30_000;

/** For a setting of the pool, which all nodes of a credential share. Any other value is refused. */
export function onlySeconds(name: string, displayName: string, value: number): Property {
  return { name, displayName, type: 'options', default: value, options: [{ name: `${value} s`, value }] };
}
