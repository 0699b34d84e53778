import { create } from 'zustand';

export const THEMES = ['system', 'light', 'dark'] as const;
type Theme = (typeof THEMES)[number];

const KEY = 'millrace.theme';

export const useTheme = create<Theme>(() => THEMES.find((each) => each === localStorage.getItem(KEY)) ?? 'system');

export function applyTheme(): void {
  document.documentElement.dataset.theme = useTheme.getState();
}

export function setTheme(theme: Theme): void {
  localStorage.setItem(KEY, theme);
  useTheme.setState(theme, true);
  applyTheme();
}
