import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@millrace/servers';
import { Agent, request } from 'undici';
import { eventually } from '../harness/client.ts';
import { API_SERVER, ETCD, HELM, scratchFolder, serve, use } from './tools.ts';

/** A real API server without nodes: it admits and stores objects, and starts no pod. */
export async function startKubernetes(held: AsyncDisposableStack) {
  const folder = await scratchFolder(held);
  const [client, peer, port] = await Promise.all([freePort(), freePort(), freePort()]);
  const [etcd, server, token] = [`http://127.0.0.1:${client}`, `https://127.0.0.1:${port}`, randomUUID()];
  const authority = join(folder, 'certs/apiserver.crt');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  await writeFile(join(folder, 'accounts.key'), privateKey.export({ type: 'pkcs1', format: 'pem' }));
  await writeFile(join(folder, 'tokens.csv'), `${token},admin,1,system:masters\n`);

  async function api(path: string, object?: object) {
    const dispatcher = new Agent({ connect: { ca: await readFile(authority) } });
    try {
      const { statusCode, body } = await request(server + path, {
        dispatcher,
        method: object ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify(object),
      });
      const text = await body.text();
      if (statusCode >= 300) throw new Error(`${path}: ${text}`);
      return JSON.parse(text);
    } finally {
      await dispatcher.close();
    }
  }

  const etcdArguments = [
    `--listen-client-urls=${etcd}`,
    `--advertise-client-urls=${etcd}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
  ];
  await serve(held, folder, ETCD, etcdArguments, async () => (await fetch(`${etcd}/health`)).ok);
  const serverArguments = [
    `--etcd-servers=${etcd}`,
    `--secure-port=${port}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    '--cert-dir=certs',
    '--token-auth-file=tokens.csv',
    '--authorization-mode=RBAC',
    '--service-account-key-file=accounts.key',
    '--service-account-signing-key-file=accounts.key',
    '--service-account-issuer=https://127.0.0.1',
    '--service-cluster-ip-range=10.96.0.0/24',
  ];
  await serve(held, folder, API_SERVER, serverArguments, () => api('/api/v1/namespaces/default'));
  const env = {
    KUBECONFIG: join(folder, 'none'),
    HELM_CACHE_HOME: folder,
    HELM_KUBEAPISERVER: server,
    HELM_KUBETOKEN: token,
    HELM_KUBECAFILE: authority,
  };

  return {
    api,
    helm: (namespace: string, ...args: string[]) => use(HELM, [...args, '--namespace', namespace], { env }),

    restrictedNamespace(name: string) {
      const labels = {
        'pod-security.kubernetes.io/enforce': 'restricted',
        'pod-security.kubernetes.io/warn': 'restricted',
      };
      return api('/api/v1/namespaces', { metadata: { name, labels } });
    },

    /** Stands in for an operator's definition, and takes any fields. */
    async define(group: string, version: string, kind: string) {
      const plural = `${kind.toLowerCase()}s`;
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      await api('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
        metadata: { name: `${plural}.${group}` },
        spec: {
          group,
          scope: 'Namespaced',
          names: { kind, plural },
          versions: [{ name: version, served: true, storage: true, schema }],
        },
      });
      await eventually(() => api(`/apis/${group}/${version}/${plural}`).catch(() => false));
    },
  };
}
