import { makeStyles } from '@material-ui/core';
import type { LogLine } from '@slipway/backstage-plugin-slipway-common';
import { useVirtualizer } from '@tanstack/react-virtual';
import { DateTime } from 'luxon';
import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useNavigate } from 'react-router-dom';
import { MONOSPACE } from '../common/layout';
import { AnsiText } from './AnsiText';

export interface LogView {
  search: string;
  wraps: boolean;
  showsTimes: boolean;
  /** The view keeps to the end. */
  follows: boolean;
  /** The number of the line to show and mark. */
  chosen?: number;
}

interface LogLinesProps {
  label: string;
  lines: LogLine[];
  firstNumber: number;
  view: LogView;
  linkTo: (line: number) => string;
  onFollow: (follows: boolean) => void;
  /** Shown while there are no lines. */
  children: ReactNode;
}

const LINE_HEIGHT = 19;

const useStyles = makeStyles({
  scroller: {
    height: 'clamp(320px, 100vh - 480px, 900px)',
    flexGrow: 1,
    overflow: 'auto',
    overflowAnchor: 'none',
    font: `12.5px/${LINE_HEIGHT}px ${MONOSPACE}`,
  },
  line: {
    display: 'flex',
    minHeight: LINE_HEIGHT,
    whiteSpace: 'pre',
    '&[aria-current=true]': {
      background: '#30363d',
      boxShadow: 'inset 3px 0 #f2cc60',
    },
  },
  number: {
    flex: '0 0 7ch',
    paddingRight: '2ch',
    boxSizing: 'content-box',
    textAlign: 'right',
    color: '#9aa4b2',
    userSelect: 'none',
    textDecoration: 'none',
  },
  time: { paddingRight: '2ch', color: '#9aa4b2' },
  wrapped: { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', minWidth: 0 },
  empty: { padding: '8px 16px', color: '#9aa4b2' },
});

/** Draws only the lines in view. */
export function LogLines({
  label,
  lines,
  firstNumber,
  view,
  linkTo,
  onFollow,
  children,
}: LogLinesProps): JSX.Element {
  const { search, wraps, showsTimes, follows, chosen } = view;
  const classes = useStyles();
  const navigate = useNavigate();
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => LINE_HEIGHT,
    overscan: 40,
  });
  const rows = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();
  const index = (chosen ?? 0) - firstNumber;
  const chosenIndex = index >= 0 && index < lines.length ? index : undefined;

  useLayoutEffect(() => virtualizer.measure(), [virtualizer, wraps]);
  useLayoutEffect(() => {
    if (!follows) return;
    scroller.current!.scrollTop = height;
    lastTop.current = scroller.current!.scrollTop;
  }, [follows, height, lines]);
  useEffect(() => {
    if (chosenIndex !== undefined)
      virtualizer.scrollToIndex(chosenIndex, { align: 'center' });
  }, [virtualizer, chosenIndex]);

  // Only the reader moves the view up; it also falls behind whenever lines arrive.
  function onScroll(): void {
    const { scrollHeight, scrollTop, clientHeight } = scroller.current!;
    const isAtEnd = scrollHeight - scrollTop - clientHeight < LINE_HEIGHT;
    if (!isAtEnd && scrollTop < lastTop.current) onFollow(false);
    if (isAtEnd && scrollTop > lastTop.current && !chosen) onFollow(true);
    lastTop.current = scrollTop;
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
        style={{ height, paddingTop: rows[0]?.start, boxSizing: 'border-box' }}
      >
        {rows.map(row => {
          const number = firstNumber + row.index;
          const { at, text } = lines[row.index];
          return (
            <div
              key={`${number} ${wraps}`}
              ref={wraps ? virtualizer.measureElement : undefined}
              data-index={row.index}
              className={classes.line}
              aria-current={number === chosen}
            >
              <a
                className={classes.number}
                href={linkTo(number)}
                tabIndex={-1}
                aria-hidden
                onClick={event => {
                  event.preventDefault();
                  navigate(linkTo(number), { replace: true });
                }}
              >
                {number}
              </a>
              {showsTimes && (
                <time className={classes.time} dateTime={at}>
                  {DateTime.fromISO(at).toFormat('HH:mm:ss.SSS')}
                </time>
              )}
              <div className={wraps ? classes.wrapped : undefined}>
                <AnsiText text={text} search={search} />
              </div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
