import { messageOf } from '@millrace/workflow';
import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { Button } from './button.tsx';
import { Empty, Spinner } from './notice.tsx';

/** Keeps a part that cannot be loaded or drawn from taking the rest of the page with it. */
export class Boundary extends Component<{ children: ReactNode; resetOn?: unknown }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidUpdate({ resetOn }: { resetOn?: unknown }): void {
    if (this.state.error && resetOn !== this.props.resetOn) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    if (!this.state.error) return <Suspense fallback={<Spinner />}>{this.props.children}</Suspense>;
    return (
      <Empty icon={CircleAlert} title="This could not be shown">
        <p>{messageOf(this.state.error)}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
