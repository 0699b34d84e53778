export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f2f5f6, #11181b);
  --card: light-dark(#fff, #1b252a);
  --text: light-dark(#17252b, #e8eef0);
  --muted: light-dark(#51636b, #a3b3ba);
  --line: light-dark(#7f9098, #71848d);
  --accent: light-dark(#0b6878, #62c6d8);
  --problem: light-dark(#b3261e, #ff9d94);
}
* { box-sizing: border-box; }
body { margin: 0; padding: clamp(1rem, 6vh, 4rem) 1rem; background: var(--page); color: var(--text);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 36rem; margin: auto; padding: clamp(1.25rem, 5vw, 2.5rem); background: var(--card);
  border-top: 4px solid var(--accent); border-radius: .75rem; box-shadow: 0 1px 3px #0002, 0 12px 32px #0001; }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; }
a { color: var(--accent); }
img, video, iframe { max-width: 100%; }
.description { margin-top: .5rem; color: var(--muted); white-space: pre-line; }
.field { margin: 1.4rem 0 0; padding: 0; border: 0; min-width: 0; }
.label { display: block; margin-bottom: .35rem; padding: 0; font-weight: 600; }
.required, .hint { color: var(--muted); font-size: .875rem; font-weight: 400; }
.hint, .problem { margin: 0 0 .35rem; }
.problem { color: var(--problem); font-weight: 600; }
.control { width: 100%; min-height: 2.75rem; padding: .55rem .75rem; border: 1px solid var(--line);
  border-radius: .45rem; background: var(--card); color: inherit; font: inherit; }
.control[type=file] { border-style: dashed; }
.control[aria-invalid] { border: 2px solid var(--problem); }
::file-selector-button { margin-right: .75rem; padding: .3rem .75rem; border: 0; border-radius: .3rem;
  background: var(--page); color: inherit; font: inherit; }
textarea { resize: vertical; }
.choice { display: flex; gap: .6rem; align-items: center; padding: .3rem 0; }
.choice input { flex: none; width: 1.2rem; height: 1.2rem; margin: 0; accent-color: var(--accent); }
.problems { margin-top: 1.4rem; padding: .8rem 1rem; border: 2px solid var(--problem); border-radius: .45rem; }
.problems h2 { margin: 0; font-size: 1rem; }
.problems ul { margin: .3rem 0 0; padding-left: 1.2rem; }
.problems a { color: var(--problem); }
.button { display: block; width: 100%; margin-top: 2rem; padding: .75rem; border: 0; border-radius: .45rem;
  background: var(--accent); color: var(--card); font: inherit; font-weight: 600; text-align: center;
  text-decoration: none; cursor: pointer; }
.button:hover { filter: brightness(1.12); }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
`;
