import { messageOf } from '@millrace/workflow';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../api/client.ts';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

export function Notice({ tone = 'info', children }: { tone?: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error }: { error: unknown }): ReactNode {
  if (!error) return null;
  const message = messageOf(error);
  const more = error instanceof ApiError ? error.problems.filter((each) => !message.includes(each.message)) : [];
  return (
    <Notice tone="error">
      {message}
      {more.map(({ node, path, message }, index) => (
        <p key={index}>{`${node ?? path}: ${message}`}</p>
      ))}
    </Notice>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <Icon aria-hidden />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Spinner(): ReactNode {
  return <div className="loading" role="progressbar" aria-label="Loading" />;
}

/** What was read stays on show when a later reading fails. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} /> : <Spinner />;
}
