import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import type { Browser } from 'playwright-core';
import { openBrowser } from '../harness/browser.ts';
import { Client } from '../harness/client.ts';
import { EMBEDDED, KEY } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { Editor } from './editor.ts';

/** One instance and one browser for a file. A test fails if any page of it threw, or broke the content policy. */
export function editorSuite() {
  const instance = sharedInstance(EMBEDDED);
  const editors: Editor[] = [];
  let browser: Browser;
  beforeAll(async () => void (browser = await openBrowser()));
  afterAll(() => browser?.close());
  afterEach(async () => {
    const ended = editors.splice(0);
    for (const [index, { page }] of ended.entries()) {
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: `${process.env.SCREENSHOTS}/end ${expect.getState().currentTestName!.slice(0, 30)} ${index}.png`,
        });
      await page.context().close();
    }
    expect(ended.flatMap(({ faults }) => faults)).toEqual([]);
  });

  /** Without a role, nobody is signed in. */
  async function visit(path: string, role: string | null = 'owner'): Promise<Editor> {
    const { url } = instance();
    const context = await browser.newContext({
      baseURL: url,
      viewport: { width: 1280, height: 800 },
      reducedMotion: 'reduce',
    });
    const editor = role ? await Editor.signedIn(context, url, KEY, role) : new Editor(await context.newPage());
    editors.push(editor);
    await editor.page.goto(path);
    return editor;
  }
  return { instance, visit, client: () => new Client(instance().url) };
}
