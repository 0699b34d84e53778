import type { BrowserContext, Locator, Page } from 'playwright-core';
import { Api, until } from '../lib/api.mjs';

export const PASSWORD = 'correct horse battery';
const PATIENCE_MS = 30_000;

/** What a person does in the editor. Whatever the page throws, or its content policy refuses, is kept in `faults`. */
export class Editor {
  readonly page: Page;
  readonly faults: string[] = [];

  constructor(page: Page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.faults.push(error.stack ?? error.message));
    page.on(
      'console',
      (message) => /Content Security Policy/i.test(message.text()) && this.faults.push(message.text()),
    );
  }

  /** Adds a user of this role, unless there is one, and gives the context that user's session. */
  static async signedIn(context: BrowserContext, url: string, key: string, role = 'owner'): Promise<Editor> {
    const login = { email: `${role}@example.com`, password: PASSWORD };
    const api = new Api(url, key);
    const { data } = await api.call('GET', '/users');
    if (!data.some(({ email }) => email === login.email)) await api.call('POST', '/users', { ...login, role });
    await context.request.post(`${url}/api/v1/session`, { data: login });
    return new Editor(await context.newPage());
  }

  get panel(): Locator {
    return this.page.locator('.side-panel');
  }

  get dialog(): Locator {
    return this.page.getByRole('dialog').last();
  }

  pane(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  node(name: string): Locator {
    return this.page.locator(`.react-flow__node[data-id=${JSON.stringify(name)}]`);
  }

  /** Waits until a node is just so, such as `ran, pinned`. */
  async stands(name: string, states = ''): Promise<void> {
    await this.page.getByRole('group', { name: states ? `${name}, ${states}` : name, exact: true }).waitFor();
  }

  press(name: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    return within.getByRole('button', { name, exact: true }).click();
  }

  async keys(...chords: string[]): Promise<void> {
    for (const chord of chords) await this.page.keyboard.press(chord);
  }

  async choose(menu: string | RegExp, item: string): Promise<void> {
    await this.press(menu);
    await this.page.getByRole('menuitem', { name: item, exact: true }).click();
  }

  sees(text: string | RegExp, within: Page | Locator = this.page): Promise<void> {
    return within.getByText(text).first().waitFor();
  }

  async open(name: string): Promise<void> {
    await this.node(name).dblclick();
    await this.page.getByRole('complementary', { name: `Node ${name}` }).waitFor();
  }

  /** In the list of node types, which is open. */
  async pick(type: string): Promise<void> {
    await this.page.getByRole('combobox', { name: 'Search nodes' }).fill(type);
    await this.keys('Enter');
    await this.panel.locator('.parameters > :not(.loading)').first().waitFor();
  }

  async paste(text: string): Promise<void> {
    await this.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await this.page.evaluate((given) => navigator.clipboard.writeText(given), text);
    await this.page.locator('.canvas').focus();
    await this.keys('Control+V');
  }

  saved(): Promise<void> {
    return this.sees(/^Saved$/, this.page.getByRole('status', { name: 'Saving' }));
  }

  /** Does something that starts a run, and waits until the run's results are stored. */
  async runs(action: () => Promise<unknown>): Promise<void> {
    const stored = this.page.waitForResponse(
      (answer) => answer.url().endsWith('/results') && answer.request().method() === 'PUT',
    );
    await Promise.all([stored, action()]);
  }

  async publish(): Promise<void> {
    await this.press('Publish');
    await this.press('Publish', this.dialog);
    await this.sees('Published. New events run this version');
  }

  workflowId(): Promise<string> {
    return until('a stored workflow', PATIENCE_MS / 1000, () => /workflow\/(?!new$)(\w+)/.exec(this.page.url())?.[1]);
  }
}
