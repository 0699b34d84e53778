import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

export function Page({ title, about, actions, children }: PageProps): ReactNode {
  return (
    <main className="page">
      <title>{`${title} · Millrace`}</title>
      <div className="page-content">
        <header>
          <div className="grow">
            <h1>{title}</h1>
            <p className="muted">{about}</p>
          </div>
          {actions}
        </header>
        {children}
      </div>
    </main>
  );
}

interface PageProps {
  title: string;
  about: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function SearchBox({ label, placeholder = label, value, onChange }: SearchProps): ReactNode {
  return (
    <span className="search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </span>
  );
}

interface SearchProps {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (text: string) => void;
}
