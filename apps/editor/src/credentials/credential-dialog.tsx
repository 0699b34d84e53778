import { type ReactNode, useState } from 'react';
import { api } from '../api/client.ts';
import { refresh, useApi } from '../api/queries.ts';
import type { Credential, List } from '../api/types.ts';
import { Dialog, openDialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Select } from '../ui/select.tsx';
import { ConnectDialog, TestDialog } from './checking.tsx';
import { type Data, type Schema, SchemaFields } from './schema-fields.tsx';

interface CredentialType {
  name: string;
  displayName: string;
  oauth2: boolean;
  testable: boolean;
}

export function useCredentialTypes(): Map<string, CredentialType> {
  const types = useApi<List<CredentialType>>('/credentials/types', { fixed: true }).data?.data ?? [];
  return new Map(types.toSorted((a, b) => a.displayName.localeCompare(b.displayName)).map((type) => [type.name, type]));
}

interface Props {
  credential?: Credential;
  /** For a new credential whose type is not open to choice. */
  type?: string;
  onCreated?: (credential: Credential) => void;
}

export function CredentialDialog({ credential, type: fixedType = credential?.type, onCreated }: Props): ReactNode {
  const types = useCredentialTypes();
  const [type, setType] = useState(fixedType ?? '');
  const [data, setData] = useState<Data>({});
  const schema = useApi<Schema>(type ? `/credentials/schema/${type}` : undefined, { fixed: true });

  async function save({ name }: Record<string, string>): Promise<void> {
    const saved = credential
      ? await api.patch<Credential>(`/credentials/${credential.id}`, { name, data, isPartialData: true })
      : await api.post<Credential>('/credentials', { name, type, data });
    await refresh('/credentials');
    onCreated?.(saved);
    const { oauth2, testable } = types.get(type) ?? {};
    const needsPerson = oauth2 && data.grantType !== 'clientCredentials';
    if (needsPerson && !credential) openDialog(<ConnectDialog credential={saved} />);
    else if (testable && !needsPerson) openDialog(<TestDialog credential={saved} />);
  }
  return (
    <Dialog title={credential ? `Edit ${credential.name}` : 'New credential'}>
      <Form action="Save" disabled={!schema.data} onSubmit={save}>
        <Field label="Name">
          <input name="name" defaultValue={credential?.name} maxLength={128} autoComplete="off" required />
        </Field>
        <Field label="Type">
          <Select
            value={type}
            disabled={fixedType !== undefined}
            options={[
              ['', 'Choose a type'],
              ...[...types.values()].map(({ name, displayName }) => [name, displayName] as const),
            ]}
            onChange={(chosen) => {
              setType(chosen);
              setData({});
            }}
          />
        </Field>
        {credential && <Notice>Stored values are never shown. A field that you leave empty keeps its value.</Notice>}
        {type && (
          <Loaded key={type} query={schema}>
            {(loaded) => <SchemaFields schema={loaded} data={data} onChange={setData} partial={!!credential} />}
          </Loaded>
        )}
      </Form>
    </Dialog>
  );
}
