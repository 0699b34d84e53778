import { type ReactNode, useState } from 'react';
import { time } from '../ui/format.ts';

const WIDTH = 600;
const HEIGHT = 100;

export interface Series {
  name: string;
  colour: string;
  /** One for each time. A gap in the line is null. */
  values: (number | null)[];
}

interface Props {
  title: string;
  /** Evenly spaced. */
  times: number[];
  series: Series[];
  format: (value: number) => string;
}

/** The first of 1, 2, 4, 10, 20, ... that is no less, so that its half is round too. */
function ceilingOf(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return Math.max(2, [1, 2, 4, 10].find((step) => step * power >= value)! * power);
}

function pathOf(values: Series['values'], top: number): string {
  const point = (value: number, index: number): string =>
    `${((index * WIDTH) / (values.length - 1)).toFixed(1)} ${(HEIGHT - (value * HEIGHT) / top).toFixed(1)}`;
  return values
    .map((value, index) =>
      value === null ? '' : values[index - 1] == null ? `M${point(value, index)}m-2 0h2` : `L${point(value, index)}`,
    )
    .join('');
}

/** Lines over time. The legend has the newest values, or those under the pointer. */
export function Chart({ title, times, series, format }: Props): ReactNode {
  const [hovered, setHovered] = useState<number>();
  const top = ceilingOf(Math.max(0, ...series.flatMap(({ values }) => values.map((value) => value ?? 0))));
  const shown = ({ values }: Series): string => {
    const value = hovered === undefined ? values.findLast((each) => each !== null) : values[hovered];
    return value == null ? '–' : format(value);
  };
  return (
    <figure className="card chart">
      <figcaption>
        <h2 className="grow">{title}</h2>
        {series.map((each) => (
          <span key={each.name} className="legend">
            <i style={{ background: each.colour }} />
            <span className="muted">{each.name}</span>
            <strong>{shown(each)}</strong>
          </span>
        ))}
      </figcaption>
      <div className="scale" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <small key={value}>{value ? format(value) : 0}</small>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        aria-hidden
        onPointerLeave={() => setHovered(undefined)}
        onPointerMove={({ currentTarget, clientX }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          setHovered(Math.round(((clientX - left) / width) * (times.length - 1)));
        }}
      >
        <path className="grid" d={`M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`} />
        {hovered !== undefined && (
          <path className="cursor" d={`M${(hovered * WIDTH) / (times.length - 1)} 0V${HEIGHT}`} />
        )}
        {series.toReversed().map(({ name, colour, values }) => (
          <path key={name} d={pathOf(values, top)} style={{ stroke: colour }} />
        ))}
      </svg>
      <div className="times" aria-hidden>
        <small>{time(times[0]!)}</small>
        {hovered !== undefined && times[hovered] && <strong>{time(times[hovered])}</strong>}
        <small>{time(times.at(-1)!)}</small>
      </div>
    </figure>
  );
}
