import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { Splitter } from './splitter.tsx';

const useSizes = create(
  persist(() => ({ side: innerWidth > 1600 ? 480 : 400, dock: Math.round(innerHeight * 0.42) }), {
    name: 'millrace.sizes',
  }),
);

interface Props {
  header: ReactNode;
  canvas: ReactNode;
  /** Below the canvas. */
  dock?: ReactNode;
  side?: ReactNode;
}

/** The frame of a workflow and of an execution. The graph stays in sight whatever is open. */
export function Workspace({ header, canvas, dock, side }: Props): ReactNode {
  const sizes = useSizes();
  return (
    <main className="workspace">
      {header}
      <div className="workspace-body">
        <div className="workspace-centre">
          {canvas}
          {dock && (
            <div className="dock" style={{ height: sizes.dock }}>
              <Splitter
                label="Height of the data"
                edge="top"
                size={sizes.dock}
                onResize={(dock) => useSizes.setState({ dock })}
              />
              {dock}
            </div>
          )}
        </div>
        {side && (
          <div className="side" style={{ width: sizes.side }}>
            <Splitter
              label="Width of the panel"
              edge="left"
              size={sizes.side}
              onResize={(side) => useSizes.setState({ side })}
            />
            {side}
          </div>
        )}
      </div>
    </main>
  );
}
