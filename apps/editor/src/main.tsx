import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { readSession } from './access/session.ts';
import { queries } from './api/queries.ts';
import { App } from './app.tsx';
import './styles/index.css';
import { applyTheme } from './ui/theme.ts';

applyTheme();
// Without a session, the sign-in form is shown.
await readSession().catch(() => {});

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
