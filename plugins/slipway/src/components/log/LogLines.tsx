import { makeStyles } from '@material-ui/core';
import type { LogLine } from '@slipway/backstage-plugin-slipway-common';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { MONOSPACE } from '../common/layout';
import { AnsiText } from './AnsiText';

interface LogLinesProps {
  label: string;
  lines: LogLine[];
  firstNumber: number;
  /** Shown while there are no lines. */
  children: ReactNode;
}

const LINE_HEIGHT = 19;

const useStyles = makeStyles({
  scroller: {
    height: 'clamp(280px, 100vh - 480px, 900px)',
    flexGrow: 1,
    overflow: 'auto',
    padding: '8px 0',
    font: `12.5px/${LINE_HEIGHT}px ${MONOSPACE}`,
  },
  line: { display: 'flex', height: LINE_HEIGHT, whiteSpace: 'pre' },
  number: {
    flex: '0 0 7ch',
    paddingRight: '2ch',
    boxSizing: 'content-box',
    textAlign: 'right',
    color: '#8b949e',
    userSelect: 'none',
  },
  empty: { padding: '0 16px', color: '#9aa4b2' },
});

/** Draws only the lines in view, and keeps to the end unless the reader has scrolled up. */
export function LogLines({
  label,
  lines,
  firstNumber,
  children,
}: LogLinesProps): JSX.Element {
  const classes = useStyles();
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 40,
  });
  const rows = virtualizer.getVirtualItems();

  useLayoutEffect(() => {
    const element = scroller.current!;
    if (isAtEnd.current) element.scrollTop = element.scrollHeight;
  }, [lines]);

  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = scroller.current!;
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < LINE_HEIGHT * 2;
  }

  return (
    <div
      ref={scroller}
      role="log"
      aria-label={label}
      // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
      tabIndex={0}
      className={classes.scroller}
      onScroll={onScroll}
    >
      {lines.length === 0 && <div className={classes.empty}>{children}</div>}
      <div
        style={{
          height: virtualizer.getTotalSize(),
          paddingTop: rows[0]?.start,
          boxSizing: 'border-box',
        }}
      >
        {rows.map(({ index }) => (
          <div key={firstNumber + index} className={classes.line}>
            <div className={classes.number} title={lines[index].at} aria-hidden>
              {firstNumber + index}
            </div>
            <div>
              <AnsiText text={lines[index].text} />
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
