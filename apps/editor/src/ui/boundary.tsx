import { messageOf } from '@millrace/workflow';
import { CircleAlert } from 'lucide-react';
import { Component, type ReactNode, Suspense } from 'react';
import { Button } from './button.tsx';
import { Empty, Spinner } from './notice.tsx';

interface State {
  error?: unknown;
  resetOn?: unknown;
}

/** Keeps a part that cannot be loaded or drawn from taking the rest of the page with it. */
export class Boundary extends Component<{ children: ReactNode; resetOn?: unknown }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  static getDerivedStateFromProps({ resetOn }: State, state: State): State | null {
    return resetOn === state.resetOn ? null : { error: undefined, resetOn };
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
