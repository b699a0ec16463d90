import Anser from 'anser';
import type { ReactNode } from 'react';

// Lighter than a terminal's own, to be readable on the dark background.
const COLOURS: Record<string, string> = {
  black: '#9aa4b2',
  red: '#ff8a80',
  green: '#7ee787',
  yellow: '#f2cc60',
  blue: '#82b1ff',
  magenta: '#e2a8ff',
  cyan: '#76e3ea',
  white: '#ffffff',
};

function partsOf(text: string): Anser.AnserJsonEntry[] {
  const shown = text.split('\r').filter(Boolean).at(-1) ?? '';
  return Anser.ansiToJson(shown, { use_classes: true, remove_empty: true });
}

/** What `AnsiText` shows of a line. */
export function plainText(text: string): string {
  const isPlain = !text.includes('\x1b') && !text.includes('\r');
  return isPlain
    ? text
    : partsOf(text)
        .map(({ content }) => content)
        .join('');
}

function marked(text: string, search: string): ReactNode {
  if (!search) return text;
  const pattern = new RegExp(
    `(${search.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`,
    'i',
  );
  return text
    .split(pattern)
    .map((piece, index) =>
      index % 2 ? <mark key={index}>{piece}</mark> : piece,
    );
}

/** One line as a terminal would leave it: in colour, and only what follows the last carriage return. */
export function AnsiText({
  text,
  search,
}: {
  text: string;
  search: string;
}): JSX.Element {
  return (
    <>
      {partsOf(text).map(({ content, fg, decorations }, index) => (
        <span
          key={index}
          style={{
            color: COLOURS[fg?.split('-').at(-1) ?? ''],
            fontWeight: decorations.includes('bold') ? 700 : undefined,
          }}
        >
          {marked(content, search)}
        </span>
      ))}
    </>
  );
}
