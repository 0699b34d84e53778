import type { ReactNode } from 'react';

interface Props {
  label: string;
  /** The edge of its parent that it lies on and moves. */
  edge: 'top' | 'left';
  size: number;
  onResize: (size: number) => void;
}

const SMALLEST = { top: 140, left: 340 };
const LEFT_OVER = { top: 180, left: 420 };
const KEY_STEPS: Record<string, number> = { ArrowUp: 24, ArrowLeft: 24, ArrowDown: -24, ArrowRight: -24 };

export function Splitter({ label, edge, size, onResize }: Props): ReactNode {
  const largest = (edge === 'top' ? innerHeight : innerWidth) - LEFT_OVER[edge];
  const resize = (wanted: number): void => onResize(Math.round(Math.max(SMALLEST[edge], Math.min(wanted, largest))));
  return (
    <div
      role="separator"
      tabIndex={0}
      className={`splitter ${edge}`}
      aria-label={label}
      aria-orientation={edge === 'top' ? 'horizontal' : 'vertical'}
      aria-valuenow={size}
      aria-valuemin={SMALLEST[edge]}
      aria-valuemax={largest}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          resize(edge === 'top' ? innerHeight - clientY : innerWidth - clientX);
      }}
      onKeyDown={({ key }) => KEY_STEPS[key] && resize(size + KEY_STEPS[key])}
    />
  );
}
