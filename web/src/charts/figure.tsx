import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { More } from "../components";
import { texts } from "../i18n";
import { levels } from "../i18n/words";

const t = texts({ table: ["Show as a table", "Als Tabelle anzeigen"] });

/** A chart, with the table behind it. */
export function Figure({ table, children }: { table: ReactNode; children: ReactNode }) {
  return (
    <figure className="figure">
      {children}
      <More label={t.table}>{table}</More>
    </figure>
  );
}

interface CanvasProps {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  height: number;
  children(width: number): ReactNode;
}

/** Draws at the real width, so that text keeps its size on any screen. */
export function Canvas({ label, height, children }: CanvasProps) {
  const svg = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = svg.current!;
    const measure = (): void => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <svg ref={svg} className="chart" role="img" aria-label={label} width="100%" height={height}>
      {width > 0 && children(width)}
    </svg>
  );
}

export function linear([from, to]: number[], [start, end]: number[]): (value: number) => number {
  return (value) => (from === to ? (start + end) / 2 : start + ((value - from) / (to - from)) * (end - start));
}

export function extent(values: number[]): [number, number] {
  return [Math.min(...values), Math.max(...values)];
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function LevelKey() {
  return (
    <ul className="legend">
      {Object.entries(levels).map(([level, name]) => (
        <li key={level}>
          <span className={`swatch level-${level}`} /> {name}
        </li>
      ))}
    </ul>
  );
}
